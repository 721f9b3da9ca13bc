package office_test

import (
	"testing"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
)

func (f *faculty) wantCleanAudit() {
	f.t.Helper()
	snapshot, err := audit.Read(f.t.Context(), f.store)
	if err != nil {
		f.t.Fatal(err)
	}
	for _, finding := range audit.Audit(snapshot).Findings {
		f.t.Error(finding.Message().String())
	}
}

func TestNobodyMovesOnToARemovedTeacher(t *testing.T) {
	strikes := map[string]func(*faculty){
		"advance": func(*faculty) {},
		"reject": func(f *faculty) {
			f.answers(selection.Reject, "A", "1", selection.OK)
			f.answers(selection.Reject, "A", "2", selection.OK)
		},
		"remove": func(f *faculty) { f.do(office.Remove{ID: "A", Reason: "retired"}) },
	}
	for name, strike := range strikes {
		t.Run(name, func(t *testing.T) {
			withFaculty(t, selection.Ranked, func(f *faculty) {
				f.files("1", selection.OK, "A", "B", "D")
				f.files("2", selection.OK, "A", "B")
				f.do(office.CloseRound{})
				f.do(office.Remove{ID: "B", Reason: "retired"})
				strike(f)
				f.do(office.AdvanceRound{})
				f.wantSeats("1? 2?") // they sit out the pass of the removed teacher
				if to := f.do(office.AdvanceRound{}).Moves[0].To.ID; to != "D" {
					f.t.Errorf("the preview sends the student to %q", to)
				}
				f.wantSeats("1?D 2?")
				f.wantCleanAudit()
			})
		})
	}
}

func TestUnassignTakesRemovedTeachersOffTheList(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.files("1", selection.OK, "A", "B", "D")
		f.files("2", selection.OK, "A")
		f.do(office.Assign{Student: "1", Teacher: "C", Reason: "typo"})
		f.do(office.Assign{Student: "2", Teacher: "C", Reason: "typo"})
		f.do(office.Remove{ID: "A", Reason: "retired"})
		f.do(office.Remove{ID: "D", Reason: "retired"})
		f.do(office.Unassign{Student: "1", Reason: "undo"})
		f.do(office.Unassign{Student: "2", Reason: "undo"})
		f.wantSeats("1?B")
		f.says(f.seenBy("1"), "Ada (A) left the cohort and came off the list", "Di (D) left")
		f.wantCleanAudit()
	})
}

func TestReopeningTakesRemovedTeachersOffTheLists(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.files("1", selection.OK, "A", "B")
		f.do(office.CloseRound{})
		f.do(office.Remove{ID: "B", Reason: "retired"})
		f.says(warned(f.do(office.EditRound{Closes: "2027-03-02 20:00"})), "come off the lists of 1 student")
		f.says(f.seenBy("1"), "Bo (B) left the cohort and came off the list")
		f.wantCleanAudit()
	})
}
