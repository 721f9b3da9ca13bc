package playthrough

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

// These games are too rare for the quick seeds to find. Each begins at the deadline
// of a ranked round, in which student 1 listed A and B, and student 3 is assigned to C.
func TestScriptedGamesKeepResultsSealed(t *testing.T) {
	answers := func(action selection.Action) move {
		cmd := storetest.ByTeacher(action, "A", "1")
		return move{text: string(action), secret: true, do: func(w *world) result { return w.decide(*cmd) }}
	}
	assign := func(id selection.StudentID) move {
		return excepts(office.Assign{Student: id, Teacher: "D", Reason: reason}, id)
	}
	unassign := func(id selection.StudentID) move { return excepts(office.Unassign{Student: id, Reason: reason}, id) }
	fill := secretly(office.PlaceStudents{Method: selection.FromStable, Fill: true, LotterySeed: 1}, "")
	lateList := listsImport("student_id,teacher_id,rank\n2,B,1\n", "", false, false)
	for name, moves := range map[string][]move{
		"rejected":                        {answers(selection.Reject)},
		"accepted and unassigned":         {answers(selection.Confirm), unassign("1")},
		"accepted and assigned elsewhere": {answers(selection.Confirm), assign("1")},
		"assigned and unassigned":         {assign("2"), unassign("2")},
		"a known seat unassigned":         {unassign("3")},
		"filled in without a list":        {fill},
		"assigned before a late list":     {assign("2"), lateList, unassign("2")},
		"filled in before a late list":    {fill, lateList},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGame(t, filepath.Join(t.TempDir(), "cohort.db"), 0)
			opening := []move{
				takes(office.CreateRound{Name: "first", Mode: selection.Ranked, By: "teacher", Opens: g.in(0), Closes: g.in(time.Hour)}),
				listsImport("student_id,teacher_id,rank\n1,A,1\n1,B,2\n", "", false, false),
				takes(office.Assign{Student: "3", Teacher: "C", Reason: reason}),
				takes(office.CloseRound{}),
			}
			for _, m := range append(append(opening, moves...), takes(office.CancelRound{Reason: "wrong date"})) {
				g.now = g.now.Add(time.Second)
				if got, _ := g.play(m); !got.done {
					t.Fatal(got.answer)
				}
			}
		})
	}
}
