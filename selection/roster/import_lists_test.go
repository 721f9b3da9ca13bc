package roster_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

const (
	choiceHeader  = "student_id,choice1,choice2,choice3,choice4,choice5\n"
	rankingHeader = "teacher_id,student_id,rank\n"
)

func (c imported) load(choices, rankings string, replace bool) (roster.ListsPlan, error) {
	return c.ImportLists(c.t.Context(), roster.ReadLists(upload(choices), upload(rankings)), replace, "")
}

func (c imported) wantOnFile(choices []selection.TeacherID, ranking []selection.StudentID) {
	c.t.Helper()
	_, _, records := c.people()
	c.ok(c.store.View(c.t.Context(), func(snap *store.Snapshot) error {
		rankings, err := snap.Rankings()
		if !slices.Equal(selection.TeachersOf(records[0].Choices), choices) || !slices.Equal(rankings["01"], ranking) {
			c.t.Errorf("on file: %v and %v", records[0].Choices, rankings)
		}
		return err
	}))
}

// passDeadline closes the round to students.
func (c imported) passDeadline() {
	c.t.Helper()
	c.ok(c.store.Update(c.t.Context(), func(tx *store.Tx) error {
		round := tx.Cohort.Round
		round.Closes, round.Status = time.Now(), selection.Closed
		return tx.SaveRound(round)
	}))
}

func TestOnlyReplaceOverwritesAList(t *testing.T) {
	withImported(t, selection.Ranked, func(c imported) {
		_, err := c.load(choiceHeader+"001,03,01\n", rankingHeader+"01,001,2\n01,002,1\n", false)
		c.ok(err)
		again, err := c.load(choiceHeader+"001,03,01\n", rankingHeader+"01,001,2\n01,002,1\n", false)
		if c.ok(err); again.Choices.Unchanged != 1 || again.Rankings.Unchanged != 1 {
			c.t.Errorf("the same lists again: %+v", again)
		}
		_, err = c.load(choiceHeader+"001,01\n", rankingHeader+"01,003,1\n", false)
		c.mentions(err, `"001" has a different list on file; --replace`, `"01" has a different list`)
		c.wantOnFile([]selection.TeacherID{"03", "01"}, []selection.StudentID{"002", "001"})
		_, err = c.load(choiceHeader+"001,01\n", rankingHeader+"01,003,1\n", true)
		c.ok(err)
		c.wantOnFile([]selection.TeacherID{"01"}, []selection.StudentID{"003"})
	})
}

func TestOneBadListRefusesAll(t *testing.T) {
	withImported(t, selection.Ranked, func(c imported) {
		_, err := c.load(choiceHeader+"001,01\n002,02,99,甲,3,01\n009,01\n", rankingHeader+"01,001,1\n01,008,2\n", false)
		c.mentions(err, `teacher "02" does not take "数学"`, `row 3, column C "choice2": there is no teacher "99"`, `"01" is repeated`,
			`"3" has lost its leading zeros`, "has 4 choices and the round allows 3", `no student "009"`, `no student "008"`)
		c.wantOnFile(nil, nil)
	})
	withImported(t, selection.Rush, func(c imported) {
		_, err := c.load(choiceHeader+"001,01\n", "", false)
		c.mentions(err, "lists go into a ranked round")
	})
}

func TestListsDoNotUndoDecisions(t *testing.T) {
	withImported(t, selection.Ranked, func(c imported) {
		c.passDeadline()
		_, err := c.load(choiceHeader+"001,01,03\n002,01\n", "", false)
		c.ok(err)
		c.decide(storetest.ByTeacher(selection.Reject, "01", "001"), storetest.ByTeacher(selection.Confirm, "01", "002"))
		_, err = c.load(choiceHeader+"001,03,01\n", "", true)
		c.mentions(err, "has been acted on since the deadline", `teacher "01" has rejected student "001"`)
		plan, err := c.load(choiceHeader+"002,03\n003,02\n", "", true)
		c.ok(err)
		c.mentions(plan.Notes, `"002" has a seat already`)
		if _, _, records := c.people(); records[1].Seat() != "01" || records[2].Teacher != "02" {
			c.t.Errorf("records = %+v", records)
		}
	})
}

func TestListsAreRefusedIfAStudentFiledSinceThePreview(t *testing.T) {
	withImported(t, selection.Ranked, func(c imported) {
		lists := roster.ReadLists(upload(choiceHeader+"001,01\n"), nil)
		preview, err := c.PreviewLists(c.t.Context(), lists, true)
		c.ok(err)
		own := storetest.ByStudent(selection.Choose, "001", "")
		own.Choices = selection.ChoicesOf("03")
		c.decide(own)
		if _, err := c.ImportLists(c.t.Context(), lists, true, preview.Stamp); !errors.Is(err, query.ErrChanged) {
			c.t.Errorf("got %v", err)
		}
		c.wantOnFile(selection.TeachersOf(own.Choices), nil)
	})
}
