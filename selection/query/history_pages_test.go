package query_test

import (
	"fmt"
	"slices"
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

func TestPagesOfHistoryAddUpAndTellNothingSealed(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := storetest.New(t, url, storetest.Cohort{Teachers: 2, Students: 1, Capacity: 1, Mode: selection.Ranked})
		reader, student, ctx := query.New(s, time.Now), storetest.Student(0), t.Context()
		first, second := storetest.Teacher(0), storetest.Teacher(1)

		// A list, and then enough refusals to fill exactly two pages.
		filing := storetest.ByStudent(selection.Choose, student, "")
		filing.Choices = selection.ChoicesOf(first, second)
		commands := []*selection.Command{filing}
		for i := range 2*query.HistoryPage - 1 {
			commands = append(commands, storetest.ByStudent(selection.Withdraw, student, selection.TeacherID(fmt.Sprint("nobody-", i))))
		}
		storetest.Apply(t, s, commands...)
		ownPages := func() (pages []query.History) {
			for number := 1; number <= 3; number++ {
				page, err := reader.OwnHistory(ctx, student, number)
				must.Succeed(t, err)
				pages = append(pages, query.History{Events: page.Events, Older: page.Older})
			}
			return pages
		}
		before := ownPages()
		if len(before[0].Events) != query.HistoryPage || !before[0].Older || len(before[1].Events) != query.HistoryPage || before[1].Older {
			t.Fatalf("pages of %d and %d events", len(before[0].Events), len(before[1].Events))
		}

		// More than a page that the student may not see: a teacher's failed attempts, and a placement.
		must.Succeed(t, s.Update(ctx, func(tx *store.Tx) error {
			round := tx.Cohort.Round
			round.Closes, round.Status = time.Now(), selection.Closed
			return tx.SaveRound(round)
		}))
		attempts := slices.Repeat([]*selection.Command{storetest.ByTeacher(selection.Confirm, second, student)}, query.HistoryPage+50)
		storetest.Apply(t, s, append(attempts, &selection.Command{
			Action: selection.Place, Actor: selection.Office, At: time.Now(),
			Students: []selection.StudentID{student}, Teacher: second, Source: selection.FromStable,
		})...)
		if fmt.Sprint(ownPages()) != fmt.Sprint(before) {
			t.Error("sealed entries changed the student's pages")
		}

		for id, want := range map[string]int{string(student): len(commands) + len(attempts) + 1, string(second): len(attempts) + 1} {
			var paged, whole []query.Event
			for number, older := 1, true; older; number++ {
				page, err := reader.History(ctx, "", id, number)
				must.Succeed(t, err)
				paged, older = append(page.Events, paged...), page.Older
			}
			_, events, err := reader.WholeHistory(ctx, "", id)
			must.Succeed(t, err)
			for event, err := range events {
				must.Succeed(t, err)
				whole = append(whole, event)
			}
			if len(whole) != want || fmt.Sprint(paged) != fmt.Sprint(whole) {
				t.Fatalf("%s has %d events by the page and %d in all, want the same %d", id, len(paged), len(whole), want)
			}
			if placed := whole[want-1].What.String(); id == string(student) && !strings.Contains(placed, "That was choice 2") {
				t.Errorf("three pages after the list: %s", placed)
			}
		}
	})
}
