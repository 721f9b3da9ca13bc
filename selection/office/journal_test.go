package office_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestTheJournalHasFactsAndWhoActed(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := storetest.New(t, url, storetest.Cohort{Teachers: 2, Students: 3, Capacity: 1})
		admin := storetest.SQL(t, url)
		shared := office.New(s, time.Now).WithAudit(audit.RequireClean)
		named := shared.As(selection.Actor{Role: selection.RoleOffice, ID: "王老师"})
		do := func(o *office.Office, steps ...office.Step) {
			for _, step := range steps {
				_, err := o.Do(t.Context(), step, "")
				must.Succeed(t, err)
			}
		}
		storetest.Apply(t, s, storetest.ByStudent(selection.Select, "S000000", "T0000"), storetest.ByTeacher(selection.Confirm, "T0000", "S000000"))
		if _, err := named.Do(t.Context(), office.SetCapacity{Teacher: "T0000", Reason: "leave"}, ""); err == nil {
			t.Fatal("a capacity went below the seats held")
		}
		do(named, office.SetCapacity{Teacher: "T0001", Capacity: 2, Reason: "7 → 9"}, office.CloseRound{},
			office.PlaceStudents{Method: selection.FromStable, Fill: true}, office.PublishRound{},
			office.CreateRound{Name: "two", Mode: selection.Ranked, Opens: "now", Closes: "2999-01-01T00:00:00Z"}, office.EditRound{MaxChoices: 5})
		do(shared, office.CancelRound{Reason: "wrong date"})

		for where, want := range map[string]int{
			"detail IS NOT NULL": 0,
			"actor IN ('student', 'teacher') AND actor_id IS NULL AND reason IS NULL AND facts IS NULL":                                2,
			"actor = 'office' AND COALESCE(actor_id, '') <> '王老师'":                                                                     1,
			"action = 'cancel-round' AND actor_id = 'office' AND reason = 'wrong date' AND round_id = 2":                               1,
			"action = 'capacity' AND code <> 'ok' AND reason = 'leave' AND facts IS NULL":                                              1,
			`action = 'capacity' AND reason = '7 → 9' AND facts = '{"capacity":{"from":1,"to":2}}'`:                                    1,
			`action = 'place' AND facts = '{"source":"fill"}'`:                                                                         2,
			"action = 'place-round' AND JSON_EXTRACT(facts, '$.placement.filled') = 2":                                                 1,
			"action IN ('close-round', 'publish-round') AND round_id = 1":                                                              2,
			"action = 'edit-round' AND JSON_EXTRACT(facts, '$.schedule.max_choices') = 5":                                              1,
			"action = 'create-round' AND JSON_EXTRACT(facts, '$.schedule.closes') = (SELECT closes FROM selection_round WHERE id = 2)": 1,
		} {
			if got := storetest.Count(t, admin, "SELECT COUNT(*) FROM journal WHERE "+where); got != want {
				t.Errorf("%d rows where %s, want %d", got, where, want)
			}
		}

		manual, err := os.ReadFile("../../docs/journal.md")
		must.Succeed(t, err)
		queries := regexp.MustCompile(`(?s)SELECT .*?;`).FindAllString(string(manual), -1)
		for i, want := range []int{1, 6} {
			if got := storetest.Count(t, admin, "SELECT COUNT(*) FROM ("+strings.TrimSuffix(queries[i], ";")+") documented"); got != want {
				t.Errorf("%d rows, want %d, from %s", got, want, queries[i])
			}
		}
	})
}

func TestARosterIsJournalledAsItsImporter(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.do(office.Remove{ID: "1", Reason: "left"})
		importer := selection.Actor{Role: selection.RoleOffice, ID: "wang"}
		_, err := f.As(importer).Registrar().Import(f.t.Context(), rosterOf("", "id,name,major,gpa\n1,Una,maths,3.9\n2,Duo,law,3.5\n"), true, "")
		must.Succeed(f.t, err)
		f.selects("1", "A", selection.OK)
		f.says(f.historyOf("1"), "removed Una (1)", "A roster brought Una (1) back into the cohort.")

		var actors []selection.Actor
		for _, id := range []string{"1", "2"} {
			must.Succeed(f.t, f.store.View(f.t.Context(), func(tx *store.Snapshot) error {
				entries, err := tx.EntriesAfter(selection.Actor{Role: selection.RoleStudent, ID: id}, 0, 10)
				for _, e := range entries {
					actors = append(actors, e.Actor)
				}
				return err
			}))
		}
		if want := []selection.Actor{selection.Office, importer, {Role: selection.RoleStudent, ID: "1"}, importer}; !slices.Equal(actors, want) {
			f.t.Errorf("the actors are %v, want %v", actors, want)
		}
	})
}
