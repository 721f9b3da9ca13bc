package query_test

import (
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestTheLogHasTheStepsOfTheFirstFormat(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		storetest.Restore(t, url, "format1-midpass")
		s, err := store.Open(t.Context(), url)
		must.Succeed(t, err)
		defer s.Close()
		log, err := query.New(s, time.Now).Log(t.Context(), 1, query.LogPage)
		must.Succeed(t, err)
		notes := storetest.Count(t, storetest.SQL(t, url), "SELECT COUNT(*) FROM journal WHERE actor = 'office' AND action = 'note'")
		if notes == 0 {
			t.Fatal("the fixture has no step of a round")
		}
		for _, step := range log.Steps {
			who, what := step.Who.In(selection.English), step.What.In(selection.English)
			if step.Action == selection.LegacyNote {
				notes--
			}
			if who != "not recorded" || what == "" || strings.HasPrefix(what, "office:") {
				t.Errorf("%s: %s", who, what)
			}
		}
		if notes != 0 {
			t.Errorf("the log misses %d steps", notes)
		}
	})
}
