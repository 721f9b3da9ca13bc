package roster

import (
	"context"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
)

// ListsPlan is what loading lists into the current ranked round does.
type ListsPlan struct {
	Round             string
	Choices, Rankings ListTally
	Notes             []sheet.Problem
	Stamp             query.Stamp
}

// ListTally counts the lists of one file.
type ListTally struct {
	Added     int `json:"added"`
	Replaced  int `json:"replaced"`
	Unchanged int `json:"unchanged"`
	// Skipped belong to someone who has a seat or was removed. Each has a note.
	Skipped int `json:"skipped"`
}

// PreviewLists says what ImportLists would do.
func (r *Registrar) PreviewLists(ctx context.Context, lists Lists, replace bool) (plan ListsPlan, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) error {
		merge, err := planLists(snap, lists, replace)
		plan = merge.ListsPlan
		return err
	})
	return plan, err
}

// ImportLists files students' choices and teachers' rankings, all or nothing,
// before or after the deadline. Only replace overwrites a list on file.
func (r *Registrar) ImportLists(ctx context.Context, lists Lists, replace bool, previewed query.Stamp) (plan ListsPlan, err error) {
	err = r.store.Update(ctx, func(tx *store.Tx) error {
		merge, err := planLists(tx.Snapshot, lists, replace)
		if err != nil {
			return err
		}
		if err := previewed.Check(merge.Stamp); err != nil {
			return err
		}
		plan = merge.ListsPlan
		commands := make([]*selection.Command, len(merge.filings))
		for i, filing := range merge.filings {
			commands[i] = r.command(selection.Choose, filing.Student)
			commands[i].Choices = filing.Choices
		}
		if err := tx.SaveRankings(merge.rankings); err != nil {
			return err
		}
		note := r.command(selection.ImportLists)
		note.Facts.Imported = &selection.ImportTotals{
			Students: selection.ImportCount{Added: plan.Choices.Added, Changed: plan.Choices.Replaced},
			Teachers: selection.ImportCount{Added: plan.Rankings.Added, Changed: plan.Rankings.Replaced},
		}
		return tx.Require(append(commands, note)...)
	})
	return plan, err
}

// listMerge works out, without I/O, what some lists do to a round.
type listMerge struct {
	ListsPlan
	filings  []filing
	rankings store.Rankings

	people   query.Enrolled
	round    selection.Round
	replace  bool
	problems sheet.Problems
	// teacherNames tells a teacher who was written by name from an unknown one.
	teacherNames map[string]bool
}

// filing is a list to file, over the version of the record that was previewed.
type filing struct {
	Student selection.StudentID
	Version int64
	Choices []selection.Choice
}

func planLists(snap *store.Snapshot, lists Lists, replace bool) (m listMerge, err error) {
	m = listMerge{round: snap.Cohort.Round, replace: replace, problems: slices.Clone(lists.Problems), rankings: store.Rankings{}}
	m.Round, m.Notes = m.round.Name, slices.Clone(lists.Notes)
	if m.round.Mode != selection.Ranked || !m.round.Running() {
		return m, selection.Refusef("lists go into a ranked round, and none is running: create one with %s", selection.NextCreateRanked)
	}
	if m.people, err = query.LoadEnrolled(snap); err != nil {
		return m, err
	}
	onFile, err := snap.Rankings()
	if err != nil {
		return m, err
	}
	m.checkLengths(lists.Choices)
	for _, list := range lists.Choices {
		m.mergeChoices(list)
	}
	for _, list := range lists.Rankings {
		m.mergeRanking(list, onFile[selection.TeacherID(list.Owner.ID)])
	}
	if err := m.problems.Err(); err != nil {
		return m, err
	}
	m.Stamp, err = query.StampOf(snap.Cohort, struct {
		Filings          []filing
		Rankings, OnFile store.Rankings
	}{m.filings, m.rankings, onFile})
	return m, err
}

func (m *listMerge) report(problem sheet.Problem) { m.problems = append(m.problems, problem) }

// checkLengths reports overlong lists once, since one step puts them all right.
func (m *listMerge) checkLengths(lists []List) {
	var longest List
	overlong := 0
	for _, list := range lists {
		if len(list.Entries) > m.round.MaxChoices {
			overlong++
		}
		if len(list.Entries) > len(longest.Entries) {
			longest = list
		}
	}
	if overlong > 0 {
		m.report(longest.Entries[m.round.MaxChoices].At.Problem(
			"student %s has %d choices and the round allows %d (lists that are too long: %d); shorten them, or raise the limit with %s",
			sheet.Quote(longest.Owner.ID), len(longest.Entries), m.round.MaxChoices, overlong, selection.NextMaxChoices))
	}
}

func (m *listMerge) mergeChoices(list List) {
	student, known := m.student(list.Owner)
	record, choices := m.people.Records[student.ID], selection.ChoicesOf(ListedIDs[selection.TeacherID](list)...)
	switch {
	case known && (student.Removed || record.State.HoldsSeat()):
		m.skip(&m.Choices, list.Owner, student.Removed)
		return
	case known && record.State == selection.Selecting && slices.Equal(record.Choices, choices):
		m.Choices.Unchanged++
		return
	}
	for _, choice := range list.Entries {
		if teacher, ok := m.teacher(choice); ok && known {
			m.checkEligible(record, teacher, choice)
		}
	}
	if record.State == selection.Selecting && record.MovedAfterDeadline(m.round) {
		m.report(list.Owner.At.Problem("the list of %s on file has been acted on since the deadline and cannot be replaced; delete this one", sheet.Quote(list.Owner.ID)))
	} else if m.mayFile(&m.Choices, list.Owner, record.State == selection.Selecting) {
		m.filings = append(m.filings, filing{student.ID, record.Version, choices})
	}
}

func (m *listMerge) checkEligible(record selection.Record, teacher selection.Teacher, choice Mention) {
	switch {
	case teacher.Removed:
		m.report(choice.At.Problem("teacher %s was removed from the cohort", sheet.Quote(choice.ID)))
	case record.MayAsk(teacher):
	case teacher.Takes(record.Major):
		m.report(choice.At.Problem("teacher %s has rejected student %s",
			sheet.Quote(choice.ID), sheet.Quote(string(record.Student))))
	default:
		m.report(choice.At.Problem("teacher %s does not take %s, the major of student %s",
			sheet.Quote(choice.ID), sheet.Quote(record.Major), sheet.Quote(string(record.Student))))
	}
}

func (m *listMerge) mergeRanking(list List, onFile []selection.StudentID) {
	teacher, _ := m.teacher(list.Owner)
	for _, entry := range list.Entries {
		m.student(entry)
	}
	switch ranking := ListedIDs[selection.StudentID](list); {
	case teacher.Removed:
		m.skip(&m.Rankings, list.Owner, true)
	case slices.Equal(ranking, onFile):
		m.Rankings.Unchanged++
	case m.mayFile(&m.Rankings, list.Owner, len(onFile) > 0):
		m.rankings[teacher.ID] = ranking
	}
}

// mayFile counts a list as added or replaced, or reports that it would overwrite one.
func (m *listMerge) mayFile(tally *ListTally, owner Mention, overwrites bool) bool {
	switch {
	case !overwrites:
		tally.Added++
	case m.replace:
		tally.Replaced++
	default:
		m.report(owner.At.Problem("%s has a different list on file; %s overwrites it", sheet.Quote(owner.ID), selection.NextReplace))
		return false
	}
	return true
}

func (m *listMerge) skip(tally *ListTally, owner Mention, removed bool) {
	why := selection.Textf("has a seat already")
	if removed {
		why = selection.Textf("was removed")
	}
	tally.Skipped++
	m.Notes = append(m.Notes, owner.At.Problem("%s %s, so this list is left out", sheet.Quote(owner.ID), why))
}

func (m *listMerge) student(mention Mention) (selection.Student, bool) {
	student, ok := m.people.Students[selection.StudentID(mention.ID)]
	if !ok && !reportLostZeros(m, mention, m.people.Students) {
		m.report(mention.At.Problem("there is no student %s in the cohort", sheet.Quote(mention.ID)))
	}
	return student, ok
}

func (m *listMerge) teacher(mention Mention) (selection.Teacher, bool) {
	teacher, ok := m.people.Teachers[selection.TeacherID(mention.ID)]
	if ok || reportLostZeros(m, mention, m.people.Teachers) {
		return teacher, ok
	}
	if m.teacherNames == nil {
		m.teacherNames = map[string]bool{}
		for _, t := range m.people.Teachers {
			m.teacherNames[t.Name] = true
		}
	}
	if m.teacherNames[mention.ID] {
		m.report(mention.At.Problem("%s is a teacher's name, which need not be unique; write the teacher's ID", sheet.Quote(mention.ID)))
	} else {
		m.report(mention.At.Problem("there is no teacher %s in the cohort", sheet.Quote(mention.ID)))
	}
	return teacher, false
}

// reportLostZeros reports an unknown ID that is a known one without its leading zeros.
func reportLostZeros[ID ~string, Row any](m *listMerge, mention Mention, known map[ID]Row) bool {
	const most = 8
	for zeros := 1; zeros <= most; zeros++ {
		id := strings.Repeat("0", zeros) + mention.ID
		if _, ok := known[ID(id)]; ok {
			m.report(sheet.LostZeros(mention.At, mention.ID, id))
			return true
		}
	}
	return false
}

// MergeRankings returns the given rankings that differ from those on file, and notes about them.
func MergeRankings(people query.Enrolled, onFile store.Rankings, given Lists) (store.Rankings, []sheet.Problem, error) {
	m := listMerge{people: people, replace: true, problems: slices.Clone(given.Problems), rankings: store.Rankings{}}
	for _, list := range given.Rankings {
		m.mergeRanking(list, onFile[selection.TeacherID(list.Owner.ID)])
	}
	return m.rankings, slices.Concat(given.Notes, m.Notes), m.problems.Err()
}
