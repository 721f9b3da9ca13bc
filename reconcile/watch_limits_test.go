package reconcile_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestTheWatcherNeverPutsASeatOnOfferUnderAnyLimit(t *testing.T) {
	t.Parallel()
	// Student 3 would get the topic's last seat, and student 4 the quota's.
	onTopic, inQuota := askTopic(selection.Select, 3, 0, 0), askTopic(selection.Select, 4, 0, 2)
	for name, wipe := range map[string]struct {
		sql  []string
		next *selection.Command
	}{
		"topic's seat wiped": {[]string{set("S000000", wipedTopic)}, onTopic},
		"quota's seat wiped": {[]string{set("S000000", wipedTopic)}, inQuota},
		"topic changed":      {[]string{set("S000000", "topic_id = 'P0000-1'")}, onTopic},
		"type changed":       {[]string{set("S000000", "student_type = '专硕'"), setRosterType("S000000", "专硕")}, inQuota},
		"student deleted":    {[]string{"DELETE FROM student WHERE id = 'S000000'", "DELETE FROM choose_record WHERE student_id = 'S000000'"}, inQuota},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			need.Databases(t, func(t *testing.T, url string) {
				c, next := topicCohort(t, url), *wipe.next
				c.sql(append(wipe.sql, setTopic("P0001-0", "remain = 0"))...)
				group, _ := c.watch(c.db, 100*time.Millisecond)
				group.hears("· S000000", "T0001 导师1 / P0001-0: remain 0 → remain 2")
				if next.At = time.Now(); storetest.Apply(t, c.db, &next)[0].Code != selection.Full {
					t.Fatal("the seat was sold again")
				}
			})
		})
	}
}

func TestTheWatcherNoticesEachDamageToLimits(t *testing.T) {
	t.Parallel()
	for _, damage := range limitDamages {
		t.Run(damage.name, func(t *testing.T) {
			t.Parallel()
			c := damage.cohort(t, filepath.Join(t.TempDir(), "cohort.db"))
			group, _ := c.watch(c.db, 20*time.Millisecond)
			c.waitFor(0, "outbox")
			c.sql(damage.sql...)
			labels := strings.Split(damage.found, ", ")
			if kind, subject, _ := strings.Cut(labels[len(labels)-1], " "); kind == "drift" {
				group.hears("Repaired drift")
				c.wantFindings("once healed", "")
			} else {
				group.hears(kind + " · " + strings.Split(subject, "/")[0])
			}
		})
	}
}
