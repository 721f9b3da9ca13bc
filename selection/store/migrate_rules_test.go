package store_test

import (
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
	. "github.com/duoselect/duoselect/selection/store/storetest" //nolint:revive // reads as this package's own vocabulary
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func upgraded(t *testing.T, url, fixture string) (*store.Store, *office.Office) {
	Restore(t, url, fixture)
	s, err := store.Open(t.Context(), url)
	must.Succeed(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s, office.New(s, time.Now)
}

// waitingWith lists the students whom a teacher sees as waiting.
func waitingWith(t *testing.T, s *store.Store, teacher selection.TeacherID) string {
	var ids []string
	must.Succeed(t, s.View(t.Context(), func(snap *store.Snapshot) error {
		applicants, err := snap.Applicants(teacher, selection.Selecting, "", 100)
		for _, a := range applicants {
			ids = append(ids, string(a.Student.ID))
		}
		if total, _ := snap.CountApplicants(teacher, selection.Selecting); total != len(ids) {
			t.Errorf("%s has %v waiting, but counts %d", teacher, ids, total)
		}
		return err
	}))
	return strings.Join(ids, " ")
}

func TestARoundUpgradedInMidPassKeepsThoseSentAheadForTheirPass(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s, o := upgraded(t, url, "format1-midpass")
		round := read(t, s, func(snap *store.Snapshot) (selection.Round, error) { return snap.Cohort.Round, nil })
		if round.Pass() != 2 || round.PassSince().Before(round.Closes) || round.Placed {
			t.Errorf("the round is %+v", round)
		}
		if got := waitingWith(t, s, "T4"); strings.Contains(got, "002") || strings.Contains(got, "007") {
			t.Errorf("in pass 2, T4 sees %s", got)
		}
		answers := Apply(t, s, ByTeacher(selection.Confirm, "T4", "002"), ByTeacher(selection.Undo, "T5", "007"))
		if answers[0].Code != selection.NotHeld || answers[1].Code != selection.OK || !strings.Contains(waitingWith(t, s, "T5"), "007") {
			t.Errorf("got %+v", answers)
		}
		_, err := o.Do(t.Context(), office.AdvanceRound{}, "")
		must.Succeed(t, err)
		if got := waitingWith(t, s, "T4"); !strings.Contains(got, "002") || !strings.Contains(got, "007") {
			t.Errorf("in pass 3, T4 sees %s", got)
		}
	})
}

func TestCancellingAnUpgradedRoundLiftsOnlyItsOwnRejections(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s, o := upgraded(t, url, "format1-midpass")
		_, err := o.Do(t.Context(), office.CancelRound{Reason: "wrong date"}, "")
		must.Succeed(t, err)
		var left []string
		for _, record := range read(t, s, (*store.Snapshot).Records) {
			for _, rejection := range record.RejectedBy {
				left = append(left, string(record.Student)+" "+rejection.String())
			}
		}
		if got := strings.Join(left, ", "); got != "002 T2, 003 T3" {
			t.Errorf("the rejections are %s", got)
		}
	})
}
