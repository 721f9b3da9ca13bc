package server_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

// invented is n IDs of the greatest length, of a character that is large when stored.
func invented[ID ~string](n int, character string) (ids []ID) {
	for i := range n {
		ids = append(ids, ID(fmt.Sprintf("%s%03d", strings.Repeat(character, selection.MaxIDLength-3), i)))
	}
	return ids
}

func TestARefusalStoresAFewHundredBytes(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := newSite(t, url, "", storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1})
		n := s.serve("--rate-limit=off")
		student, teacher := n.student(0), n.teacher(0)
		for _, character := range []string{"x", "<", "𠮷"} {
			ids := invented[selection.TeacherID](selection.MaxChoices, character)
			for _, asking := range []intent{
				student.intend(selection.Choose, api.Decision{Teachers: ids}),
				student.intend(selection.Select, api.Decision{Teacher: ids[0]}),
				student.intend(selection.Withdraw, api.Decision{Teacher: ids[0]}),
				student.intend(selection.Switch, api.Decision{From: ids[0], To: ids[1]}),
				teacher.intend(selection.Confirm, api.Decision{Students: invented[selection.StudentID](100, character)}),
				teacher.intend(selection.Reject, api.Decision{Student: selection.StudentID(ids[0])}),
			} {
				first, again := asking.settle(), asking.settle()
				if !first.Code.Final() || first.Code == selection.OK || !again.replayed() || again.Outcome != first.Outcome {
					t.Errorf("%s was answered %s and then %s", asking.action, first.body, again.body)
				}
			}
		}
		var size []string
		for _, column := range []string{"student_id", "teacher_id", "from_teacher_id", "after_teacher", "choices", "actor_id", "reason", "facts",
			"topic_id", "from_topic_id", "were_full"} {
			size = append(size, "COALESCE(OCTET_LENGTH("+column+"), 0)")
		}
		if largest := s.count("SELECT MAX(" + strings.Join(size, " + ") + ") FROM journal WHERE code <> 'ok'"); largest > 300 {
			t.Errorf("a refusal keeps %d bytes of its request", largest)
		}
	})
}

func TestPastTheDailyCeilingOnlyRefusalsAreLimited(t *testing.T) {
	live := storetest.Cohort{Teachers: 1, Students: 2, Capacity: 1, Kind: selection.Live}
	for name, newSiteFor := range map[string]func(*testing.T) *site{
		"sqlite":          func(t *testing.T) *site { return sqliteSite(t, live) },
		"mysql and redis": func(t *testing.T) *site { return newSite(t, need.MySQL(t), need.Redis(t), live) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSiteFor(t)
			n := s.serve("--rate-limit=off")
			stuck, journalled := n.student(0), func() int { return s.count("SELECT COUNT(*) FROM journal WHERE actor = 'student'") }
			first := stuck.withdraws(0)
			first.expect(selection.NotHeld)
			// The count begins again at midnight, and misses a refusal that was first answered busy.
			var limited reply
			for sent := 0; limited.Code != selection.RateLimited && sent < 3*guard.DailyRefusals; sent++ {
				limited = stuck.withdraws(0).once()
			}
			refusals := journalled()
			wait, _ := strconv.Atoi(limited.header.Get("Retry-After"))
			retry := time.Now().Add(time.Duration(wait) * time.Second)
			if refusals < guard.DailyRefusals || !strings.Contains(limited.Message, "1000 refusals today") || retry.Sub(retry.Round(24*time.Hour)).Abs() > time.Minute {
				t.Fatalf("after %d refusals: %s, retry at %s", refusals, limited.body, retry)
			}

			taking := stuck.selects(0)
			taking.expect(selection.OK)
			if !taking.expect(selection.OK).replayed() || !first.expect(selection.NotHeld).replayed() {
				t.Error("earlier answers are not replayed")
			}
			expect(t, stuck.selects(0).once(), selection.RateLimited)
			n.student(1).selects(0).expect(selection.Full)
			if added := journalled() - refusals; added != 2 {
				t.Errorf("%d rows were added, want the seat and the other student's refusal", added)
			}
			s.expectSeats(0, 1)
		})
	}
}
