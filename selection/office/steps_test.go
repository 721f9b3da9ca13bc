package office_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

// faculty is a live cohort with an open round, and a clock that ticks a second at each reading.
// Teacher C takes only law, and D has no seats. Student 3 studies law.
type faculty struct {
	*office.Office
	*query.Reader
	t     *testing.T
	store *store.Store
	now   time.Time
}

const (
	facultyTeachers = "id,name,capacity,majors\nA,Ada,1,\nB,Bo,2,\nC,Cy,3,law\nD,Di,0,\n"
	facultyStudents = "id,name,major,gpa\n1,Una,maths,3.9\n2,Duo,maths,3.5\n3,Tre,Law,3.0\n4,Qua,maths,2.5\n5,Pen,maths,\n"
)

func withFaculty(t *testing.T, mode selection.Mode, test func(*faculty)) {
	t.Helper()
	need.Databases(t, func(t *testing.T, url string) {
		s, err := store.Create(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		f := &faculty{t: t, store: s, now: time.Date(2027, 3, 1, 1, 0, 0, 0, time.UTC)}
		f.Reader = query.New(s, f.tick)
		f.Office = office.New(s, f.tick).WithAudit(audit.RequireClean)
		if _, err := f.Registrar().CreateCohort(t.Context(), rosterOf(facultyTeachers, facultyStudents), selection.Live, false); err != nil {
			t.Fatal(err)
		}
		f.do(office.CreateRound{Name: "one", Mode: mode, Opens: "now", Closes: "2027-03-01 20:00", Zone: "Asia/Shanghai"})
		test(f)
	})
}

func (f *faculty) tick() time.Time {
	f.now = f.now.Add(time.Second)
	return f.now
}

func (f *faculty) preview(step office.Step) office.Plan {
	f.t.Helper()
	plan, err := f.Preview(f.t.Context(), step)
	if err != nil {
		f.t.Fatalf("preview of %+v: %v", step, err)
	}
	return plan
}

// do takes a step as a page does, with the stamp of its preview.
func (f *faculty) do(step office.Step) office.Plan {
	f.t.Helper()
	plan, err := f.Do(f.t.Context(), step, f.preview(step).Stamp)
	if err != nil {
		f.t.Fatalf("%+v: %v", step, err)
	}
	f.wellWorded(append(append([]selection.Text{plan.Question, plan.Done}, plan.Details...), plan.Warnings...)...)
	return plan
}

func (f *faculty) wellWorded(texts ...selection.Text) {
	f.t.Helper()
	for _, text := range texts {
		if text.String() == text.In(selection.Chinese) || strings.Contains(text.String()+text.In(selection.Chinese), "%!") || strings.Contains(text.String()+text.In(selection.Chinese), "{") {
			f.t.Errorf("badly worded: %+v", text)
		}
	}
}

// refused checks that a step is refused for a cause, and that no seat changes.
func (f *faculty) refused(step office.Step, cause string) {
	f.t.Helper()
	before := f.seats()
	_, err := f.Do(f.t.Context(), step, "")
	refusal, ok := errors.AsType[*selection.Refusal](err)
	if !ok || !strings.Contains(err.Error(), cause) {
		f.t.Fatalf("%+v: got %v, want a refusal with %q", step, err, cause)
	}
	f.wellWorded(refusal.Text)
	f.wantSeats(before)
}

func (f *faculty) decide(cmd *selection.Command, want selection.Code) {
	f.t.Helper()
	cmd.At = f.tick()
	if got := storetest.Apply(f.t, f.store, cmd)[0].Code; got != want {
		f.t.Fatalf("%s of %v and %s: got %s, want %s", cmd.Action, cmd.Students, cmd.Teacher, got, want)
	}
}

func (f *faculty) selects(student selection.StudentID, teacher selection.TeacherID, want selection.Code) {
	f.t.Helper()
	f.decide(storetest.ByStudent(selection.Select, student, teacher), want)
}

func (f *faculty) files(student selection.StudentID, want selection.Code, list ...selection.TeacherID) {
	f.t.Helper()
	cmd := storetest.ByStudent(selection.Choose, student, "")
	cmd.Choices = selection.ChoicesOf(list...)
	f.decide(cmd, want)
}

func (f *faculty) answers(action selection.Action, teacher selection.TeacherID, student selection.StudentID, want selection.Code) {
	f.t.Helper()
	f.decide(storetest.ByTeacher(action, teacher, student), want)
}

// seats words every record outside Init: "1=A" is confirmed, "1~A" unconfirmed, "1?A" waits with
// a list. It also holds every teacher's counter against a recount.
func (f *faculty) seats() string {
	f.t.Helper()
	marks := map[selection.State]string{selection.Confirmed: "=", selection.Selected: "~", selection.Selecting: "?"}
	var words []string
	err := f.store.View(f.t.Context(), func(snap *store.Snapshot) error {
		records, recordsErr := snap.Records()
		held := map[selection.TeacherID]int{}
		for _, r := range records {
			if held[r.Seat()]++; r.State != selection.Init {
				words = append(words, string(r.Student)+marks[r.State]+string(r.Teacher))
			}
		}
		teachers, err := snap.Teachers()
		for _, t := range teachers {
			if t.Remain < 0 || t.Remain != t.Capacity-held[t.ID] {
				f.t.Errorf("%s holds %d, but is %+v", t.ID, held[t.ID], t)
			}
		}
		return errors.Join(recordsErr, err)
	})
	if err != nil {
		f.t.Fatal(err)
	}
	return strings.Join(words, " ")
}

func (f *faculty) wantSeats(want string) {
	f.t.Helper()
	if got := f.seats(); got != want {
		f.t.Fatalf("seats are %q, want %q", got, want)
	}
}

func (f *faculty) status() query.Status {
	f.t.Helper()
	status, err := f.Status(f.t.Context())
	if err != nil {
		f.t.Fatal(err)
	}
	return status
}

// told is a history as one English text, its standing first.
func (f *faculty) told(history query.History, err error) string {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
	lines := []string{history.Standing.String()}
	for _, event := range history.Events {
		f.wellWorded(event.What)
		lines = append(lines, event.What.String())
	}
	return strings.Join(lines, "\n")
}

func (f *faculty) historyOf(id string) string { return f.told(f.History(f.t.Context(), "", id, 1)) }

func (f *faculty) seenBy(id selection.StudentID) string {
	return f.told(f.OwnHistory(f.t.Context(), id, 1))
}

// says checks that text has the parts, in order.
func (f *faculty) says(text string, parts ...string) {
	f.t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			f.t.Fatalf("want %q in:\n%s", parts, text)
		}
	}
}

func warned(plan office.Plan) (text string) {
	for _, warning := range plan.Warnings {
		text += warning.String() + "\n"
	}
	return text
}
