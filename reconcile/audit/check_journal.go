package audit

import (
	"fmt"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// flawAgainstJournal compares a record with where its student's entries end.
func (c Census) flawAgainstJournal(r selection.Record) *flaw {
	journal := c.Replay.student(r.Student)
	switch {
	case c.Replay == nil:
		return nil
	case !Agree(r, journal.Record) && r.Version > journal.Version && !c.Control:
		// An edit seldom raises the version, and a repair would undo the decisions whose rows were lost.
		what := selection.Textf("record at version %d, where the journal ends at %d (its last rows were deleted, or the version was edited too)", r.Version, journal.Version)
		return &flaw{JournalMismatch, what, verbatim(Describe(journal.Record)), verbatim(Describe(r))}
	case !Agree(r, journal.Record):
		return &flaw{JournalMismatch, theRecord, verbatim(Describe(journal.Record)), verbatim(Describe(r))}
	case r.Type != journal.Type:
		return &flaw{JournalMismatch, theType, typeText(journal.Type), typeText(r.Type)}
	case c.Control: // the rest would outlast a reset, and count against the next storm
		return nil
	case !journal.hasVersion(r.Version):
		return &flaw{JournalMismatch, selection.Textf("version of the record"), verbatim(int(journal.Version)), verbatim(int(r.Version))}
	case len(missingFrom(r.RejectedBy, journal.RejectedBy))+len(missingFrom(journal.RejectedBy, r.RejectedBy)) > 0:
		return &flaw{JournalMismatch, selection.Textf("rejected by"), listed(journal.RejectedBy.Choices()), listed(r.RejectedBy.Choices())}
	case holdsSeat(r) && len(r.Choices) > 0 && !slices.Equal(r.Choices, journal.Choices):
		return &flaw{JournalMismatch, selection.Textf("list behind the seat"), listed(journal.Choices), listed(r.Choices)}
	}
	for _, given := range journal.RejectedBy {
		if i := slices.Index(r.RejectedBy.Choices(), given.Choice); !c.SameRejection(r.RejectedBy[i], given) {
			return &flaw{JournalMismatch, selection.Textf("rejection by %s", given.Choice), origin(given), origin(r.RejectedBy[i])}
		}
	}
	return nil
}

// SameRejection compares a stored rejection with the journal's. Its round and its author decide whether
// a teacher can undo it, and whether a cancelled round lifts it. Format 1 left those of ended rounds without one.
func (s *Snapshot) SameRejection(stored, journalled selection.Rejection) bool {
	running := journalled.Round == s.Round.ID && s.roundRuns(s.Round.Mode)
	return stored.Choice == journalled.Choice && stored.Office == journalled.Office && (stored.Round == journalled.Round || stored.Round == 0 && !running)
}

func origin(r selection.Rejection) selection.Text {
	if r.Office {
		return selection.Textf("the office's, in round %d", r.Round)
	}
	return selection.Textf("the teacher's, in round %d", r.Round)
}

// flawOfChain reports damage that a later decision has written over.
func (c Census) flawOfChain(id selection.StudentID) *flaw {
	b := c.Replay.student(id).broken
	if b == nil || c.Control || len(c.Rows[id]) == 0 {
		return nil
	}
	what := selection.Textf("break before journal row %d (%s %s)", b.entry.ID, b.entry.Action, b.entry.Choice())
	if b.entry.After.Version != b.sound.Version+1 {
		return &flaw{JournalMismatch, what, selection.Textf("version %d", b.sound.Version+1),
			selection.Textf("version %d: rows were deleted, or the version was edited", b.entry.After.Version)}
	}
	after := Describe(selection.Record{State: b.entry.After.State, Teacher: b.entry.After.Teacher, Topic: b.entry.After.Topic, Choices: b.entry.Choices})
	return &flaw{JournalMismatch, what, selection.Textf("a step from %s", Describe(b.sound)),
		selection.Textf("a step from an edited record, to %s", after)}
}

// journalled lists what the journal says of a student: at its end, and before any break.
func (c Census) journalled(id selection.StudentID) []selection.Record {
	student := c.Replay.student(id)
	if student.broken == nil {
		return []selection.Record{student.Record}
	}
	return []selection.Record{student.Record, student.broken.sound}
}

// lostRowWarnings is all that can be known of a deleted refusal, which moved no record.
func (s *Snapshot) lostRowWarnings() []Warning {
	if s.LostRows <= 0 {
		return nil
	}
	return []Warning{{Kind: "journal", Message: selection.Textf(
		"rows deleted from the journal: %d; histories lack them, and only a backup has them", s.LostRows)}}
}

// missingFrom lists the choices that wanted bars and list does not.
func missingFrom(list, wanted selection.Rejections) []selection.Choice {
	return without(wanted.Choices(), func(choice selection.Choice) bool { return slices.Contains(list.Choices(), choice) })
}

func listed(choices []selection.Choice) selection.Text {
	if len(choices) == 0 {
		return none
	}
	return verbatim(fmt.Sprint(choices))
}

func typeText(studentType string) selection.Text {
	if studentType == "" {
		return none
	}
	return verbatim(studentType)
}
