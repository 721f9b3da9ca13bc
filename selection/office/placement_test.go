package office_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/roster"
)

func TestApplicantComesBeforeOneWhoNeverChose(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.do(office.SetCapacity{Teacher: "B", Capacity: 0, Reason: "leave"})
		f.files("5", selection.OK, "D", "A")
		f.refused(office.PlaceStudents{Method: selection.FromStable}, "round close")
		f.do(office.CloseRound{})
		for _, method := range []selection.Source{selection.FromStable, selection.FromOptimal} {
			plan := f.preview(office.PlaceStudents{Method: method, Fill: true})
			if sum := plan.Placement; !slices.Equal(sum.ByRank, []int{0, 1}) || sum.Filled != 1 || len(sum.Left) != 3 || sum.SeatsLeft != 2 {
				f.t.Errorf("%s: got %+v", method, sum)
			}
			f.says(plan.Placement.Left[0].Reason().String(), "never chose", "no other seat")
		}
		f.wantSeats("5?D")
		f.do(office.PlaceStudents{Method: selection.FromOptimal, Fill: true})
		f.wantSeats("3=C 5=A")
	})
}

func TestFillAfterARushServesThoseWhoLostFirst(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.selects("1", "A", selection.OK)
		f.selects("4", "A", selection.Full)
		f.selects("5", "D", selection.Full)
		f.do(office.CloseRound{})
		f.do(office.PlaceStudents{Method: selection.FromStable, Fill: true})
		f.wantSeats("1~A 3=C 4=B 5=B")
	})
}

func TestPlacementSkipsRejectionsAndHonoursRankings(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		for _, id := range []selection.StudentID{"1", "2", "4"} {
			f.files(id, selection.OK, "A")
		}
		f.do(office.CloseRound{})
		f.answers(selection.Reject, "A", "1", selection.OK)
		byGrade := f.preview(office.PlaceStudents{Method: selection.FromStable})
		if left := byGrade.Placement.Left; byGrade.Moves[0].Student.ID != "2" || left[0].Why != selection.CauseChoicesBarred || left[2].Why != selection.CauseChoicesFull {
			f.t.Errorf("got %+v, leaving %+v", byGrade.Moves, left)
		}
		rankings := roster.ReadLists(nil, upload("teacher_id,student_id,rank\nA,1,1\nA,4,2\n"))
		f.refused(office.PlaceStudents{Method: selection.FromOptimal, Rankings: rankings}, "no part")
		f.do(office.PlaceStudents{Method: selection.FromStable, Rankings: rankings})
		f.wantSeats("1? 2?A 4=A")
	})
}

func TestApplyDoesWhatThePreviewShowedAndRecordsTheSeed(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.do(office.CloseRound{})
		results := map[string]bool{}
		step := office.PlaceStudents{Method: selection.FromOptimal, Fill: true}
		for step.LotterySeed = 1; step.LotterySeed < 12; step.LotterySeed++ {
			results[f.preview(step).Placement.Left[0].ID] = true
		}
		previewed, applied := f.preview(step), f.do(step)
		if len(results) < 2 || !reflect.DeepEqual(previewed.Moves, applied.Moves) || f.status().Round.LotterySeed != 12 {
			f.t.Errorf("seeds left out %v; previewed %+v, applied %+v", results, previewed, applied)
		}
	})
}

func TestStudentsLearnRankedResultsOnlyWhenPublished(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.files("1", selection.OK, "A", "B")
		f.files("2", selection.OK, "A")
		f.files("4", selection.OK, "A", "B")
		f.do(office.CloseRound{})
		everyone := func() (seen []string) {
			for _, id := range []selection.StudentID{"1", "2", "3", "4", "5"} {
				seen = append(seen, f.seenBy(id))
			}
			return seen
		}
		before := everyone()
		f.answers(selection.Confirm, "A", "1", selection.OK)
		f.answers(selection.Confirm, "A", "2", selection.Full)
		f.answers(selection.Reject, "A", "4", selection.OK)
		f.do(office.AdvanceRound{})
		f.do(office.PlaceStudents{Method: selection.FromStable})
		f.do(office.Assign{Student: "3", Teacher: "C", Reason: "private"})
		if after := everyone(); !slices.Equal(after, before) {
			f.t.Errorf("students saw %q, and then %q", before, after)
		}
		f.says(warned(f.do(office.PublishRound{})), "3 seats free")
		f.wantSeats("1=A 3=C 4=B")
		f.says(f.seenBy("1"), "placed, with Ada (A)", "Ada (A) accepted Una (1).")
		f.says(f.seenBy("2"), "chose but lost", "had not accepted", "No choice was left", "published with no seat")
		f.says(f.seenBy("4"), "declined", "In pass 2 the choice was Bo (B)", "placed with Bo (B)", "stable", "choice 2")
		f.says(f.seenBy("5"), "never chose")
		if seen := f.seenBy("3") + f.seenBy("2"); strings.Contains(seen, "private") || strings.Contains(seen, "tried") {
			f.t.Errorf("students see %s", seen)
		}
		f.says(f.historyOf("2"), "Ada (A) tried to accept Duo (2). Refused: This teacher has no seat left: the one seat was taken.")
	})
}
