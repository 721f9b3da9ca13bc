package query_test

import (
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
	. "github.com/duoselect/duoselect/selection/store/storetest" //nolint:revive // reads as this package's own vocabulary
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func expectOwnHistory(t *testing.T, s *store.Store, student int, want ...string) {
	t.Helper()
	history, err := query.New(s, time.Now).OwnHistory(t.Context(), Student(student), 1)
	must.Succeed(t, err)
	var got []string
	for _, event := range history.Events {
		if got = append(got, event.What.String()); strings.ContainsAny(event.What.In(selection.Chinese), "{%") {
			t.Errorf("badly worded: %s", event.What.In(selection.Chinese))
		}
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestHistoryNamesTopicsLimitsAndBackups(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := New(t, url, Cohort{Teachers: 3, Students: 4, Capacity: 2, Topics: 2, TopicCapacity: 2})
		Exec(t, SQL(t, url), "UPDATE topic SET status = 'proposed' WHERE id = 'P0001-1'")
		selects := func(student int, first selection.Choice, backups ...selection.Choice) *selection.Command {
			cmd := ByTopic(selection.Select, Student(student), first)
			cmd.Backups = backups
			return cmd
		}
		Apply(t, s, selects(0, Topic(0, 0)), selects(1, Topic(0, 0)),
			selects(2, Topic(0, 1), Topic(0, 0)), selects(2, Topic(1, 1)), selects(2, Topic(0, 0), Topic(1, 0)), selects(3, Topic(0, 0), Topic(2, 0)))
		expectOwnHistory(t, s, 2,
			"学生2 (S000002) asked for a seat with 导师0 (T0000). Topic: 课题0-1 (P0000-1). "+
				"Refused: This teacher has no seat left: all 2 seats were taken. No backup had a seat left either: 课题0-0 (P0000-0).",
			`学生2 (S000002) asked for a seat with P0001-1. Refused: There is no topic "P0001-1" on offer.`,
			"学生2 (S000002) took a seat with 导师1 (T0001). Topic: 课题1-0 (P0001-0). Earlier wishes had no seat left: 课题0-0 (P0000-0).")

		must.Succeed(t, s.View(t.Context(), func(snap *store.Snapshot) error {
			demand, err := snap.Demand()
			if demand[Teacher(0)] != 4 || demand[Teacher(1)] != 1 {
				t.Errorf("the demand is %v", demand)
			}
			return err
		}))
	})
}

func TestHistoryTellsOfAnApplicationAndItsUndoneAnswers(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := New(t, url, Cohort{Teachers: 1, Students: 1, Capacity: 1, Mode: selection.Apply})
		Apply(t, s, ByStudent(selection.Select, Student(0), Teacher(0)))
		for _, action := range []selection.Action{selection.Confirm, selection.Undo, selection.Reject, selection.Undo} {
			Apply(t, s, ByTeacher(action, Teacher(0), Student(0)))
		}
		expectOwnHistory(t, s, 0,
			"学生0 (S000000) applied to 导师0 (T0000).",
			"导师0 (T0000) accepted 学生0 (S000000).",
			"导师0 (T0000) took back their acceptance of 学生0 (S000000). The student waits for this teacher's answer again.",
			"导师0 (T0000) declined 学生0 (S000000).",
			"导师0 (T0000) took back their rejection of 学生0 (S000000). The student waits for this teacher's answer again.")
	})
}
