package office_test

import (
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/testenv/must"
)

func TestBeijingTimeIsStoredByItsIANAName(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.do(office.EditRound{Closes: "2027/3/5 24:00", Zone: "北京时间"})
		must.Succeed(f.t, f.store.View(f.t.Context(), func(snap *store.Snapshot) error {
			if got := snap.Cohort.Zone + " " + snap.Cohort.Round.Closes.UTC().Format(time.DateTime); got != "Asia/Shanghai 2027-03-05 16:00:00" {
				f.t.Errorf("got %s", got)
			}
			return nil
		}))
	})
}
