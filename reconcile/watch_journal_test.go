package reconcile_test

import (
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestTheWatcherSeesWhatOnlyTheJournalShows(t *testing.T) {
	t.Parallel()
	need.Databases(t, func(t *testing.T, url string) {
		t.Parallel()
		c := rushCohort(t, url)
		group, _ := c.watch(c.db, 100*time.Millisecond)
		c.waitFor(0, "outbox")
		c.swap()
		c.deleteEntry("S000002", "select")
		c.sql("UPDATE teacher SET capacity = 4, remain = 4 WHERE id = 'T0002'")
		group.hears("journal_mismatch · S000003", "S000002 学生2: break before", "duoselect capacity T0002 4")
	})
}

func TestTheWatcherNeverPutsAWipedSeatOnOffer(t *testing.T) {
	t.Parallel()
	for name, wipe := range map[string]func(cohort){
		"wiped":   func(c cohort) { c.sql(set("S000000", wiped)) },
		"deleted": func(c cohort) { c.sql("DELETE FROM choose_record WHERE student_id = 'S000000'") },
		"moved":   func(c cohort) { c.sql(set("S000000", "teacher_id = 'T0001'")) },
		"chosen again": func(c cohort) {
			c.sql(set("S000000", wiped))
			c.decide(ask(selection.Select, 0, 1))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			need.Databases(t, func(t *testing.T, url string) {
				c := rushCohort(t, url)
				wipe(c)
				c.sql("UPDATE teacher SET remain = 0 WHERE id = 'T0002'")
				group, _ := c.watch(c.db, 100*time.Millisecond)
				group.hears("· S000000", "drift · T0000")
				c.waitFor(1, "teacher WHERE id = 'T0002' AND remain = 3")
				c.decide(ask(selection.Select, 8, 0))
				if c.count("SELECT COUNT(*) FROM journal WHERE student_id = 'S000008' AND code = 'full'") != 1 {
					t.Fatal("the wiped seat was sold again")
				}
			})
		})
	}
}

func TestAnAcceptedWipeFreesTheSeat(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		c := rushCohort(t, url)
		c.sql(set("S000000", wiped))
		_, err := repair.Accept(t.Context(), c.db, selection.Office, "S000000", "the student asked for it")
		must.Succeed(t, err)
		c.wantFindings("once accepted", "")
	})
}
