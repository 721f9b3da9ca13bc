package store_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestFormat1EntriesKeepTheirTextAndGainFacts(t *testing.T) {
	entries := []struct{ action, code, text, facts string }{
		{"place", "ok", "optimal", `{"source":"optimal"}`},
		{"capacity", "ok", "3 → 0: 7 → 9", `{"capacity":{"from":3,"to":0}}`},
		{"import-capacity", "ok", "0 → 12", `{"capacity":{"from":0,"to":12}}`},
		{"capacity", string(selection.SeatsHeld), "7 → 9", ""}, // only a reason
		{"capacity", "ok", "edited by hand", ""},
		{"assign", "ok", "stable", ""},
		{"note", "ok", `closed the round "one"`, ""},
	}
	need.Databases(t, func(t *testing.T, url string) {
		storetest.Restore(t, url, "format1")
		admin := storetest.SQL(t, url)
		for _, e := range entries {
			storetest.Exec(t, admin, "INSERT INTO journal (actor, teacher_id, action, code, detail) VALUES ('office', 'old', ?, ?, ?)", e.action, e.code, e.text)
		}
		s, err := store.Open(t.Context(), url)
		must.Succeed(t, err)
		defer s.Close()

		for _, e := range entries {
			if storetest.Count(t, admin, "SELECT COUNT(*) FROM journal WHERE teacher_id = 'old' AND action = ? AND detail = ? AND COALESCE(facts, '') = ?", e.action, e.text, e.facts) != 1 {
				t.Errorf("no entry is %+v", e)
			}
		}
		if left := storetest.Count(t, admin, `SELECT COUNT(*) FROM journal
			WHERE teacher_id <> 'old' AND action IN ('place', 'capacity') AND code = 'ok' AND facts IS NULL`); left > 0 {
			t.Errorf("%d of the release's own entries have no facts", left)
		}
	})
}
