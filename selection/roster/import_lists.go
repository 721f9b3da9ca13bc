package roster

import (
	"cmp"
	"context"
	"maps"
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
	// Samples show how the first few lists were understood.
	Samples []Sample
	Notes   sheet.Problems
	Stamp   query.Stamp
}

// Sample is one list, with everyone on it by name and ID.
type Sample struct {
	Owner   query.Person `json:"owner"`
	Entries []Named      `json:"entries"`
}

// Named is a person or a topic on a list.
type Named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Order words the entries, best first.
func (s Sample) Order() string {
	const most = 10
	var labels []string
	for _, entry := range s.Entries[:min(len(s.Entries), most)] {
		labels = append(labels, listing{id: entry.ID, name: entry.Name}.label())
	}
	if len(s.Entries) > most {
		labels = append(labels, "…")
	}
	return strings.Join(labels, " > ")
}

func samplesOf(lists []List, role selection.Role, owners, listed *directory) (samples []Sample) {
	const most = 5
	for _, list := range lists[:min(len(lists), most)] {
		sample := Sample{Owner: query.Person{Role: role, ID: list.Owner.ID, Name: owners.listings[list.Owner.ID].name}}
		for _, entry := range list.Entries {
			sample.Entries = append(sample.Entries, Named{entry.ID, listed.listings[entry.ID].name})
		}
		samples = append(samples, sample)
	}
	return samples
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
		if err == nil {
			merge.Stamp, err = merge.stamp(snap.Cohort)
		}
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
		if previewed != "" {
			if merge.Stamp, err = merge.stamp(tx.Cohort); err != nil || previewed != merge.Stamp {
				return cmp.Or(err, query.ErrChanged)
			}
		}
		plan = merge.ListsPlan
		if err := r.file(tx, merge.filings); err != nil {
			return err
		}
		if err := tx.SaveRankings(merge.rankings); err != nil {
			return err
		}
		note := r.command(selection.ImportLists)
		note.Facts.Imported = &selection.ImportTotals{
			Students: selection.ImportCount{Added: plan.Choices.Added, Changed: plan.Choices.Replaced},
			Teachers: selection.ImportCount{Added: plan.Rankings.Added, Changed: plan.Rankings.Replaced},
		}
		return tx.PutOnRecord(note)
	})
	return plan, err
}

// file writes the lists in batches, so that the memory for deciding them does not grow with the cohort.
func (r *Registrar) file(tx *store.Tx, filings []filing) error {
	const batch = 8192
	commands := make([]*selection.Command, min(len(filings), batch))
	for i := range commands {
		commands[i] = r.command(selection.Choose)
	}
	for some := range slices.Chunk(filings, batch) {
		for i, filing := range some {
			commands[i].At, commands[i].Students, commands[i].Choices = r.now(), []selection.StudentID{filing.Student}, filing.Choices
		}
		if err := tx.Require(commands[:len(some)]...); err != nil {
			return err
		}
	}
	return nil
}

// listMerge works out, without I/O, what some lists do to a round.
type listMerge struct {
	ListsPlan
	filings          []filing
	rankings, onFile store.Rankings

	people   query.Enrolled
	round    selection.Round
	replace  bool
	problems sheet.Problems
}

// filing is a list to file, over the version of the record that was previewed.
type filing struct {
	Student selection.StudentID
	Version int64
	Choices []selection.Choice
}

func planLists(snap *store.Snapshot, given Lists, replace bool) (m listMerge, err error) {
	m = listMerge{round: snap.Cohort.Round, replace: replace, rankings: store.Rankings{}}
	m.Round = m.round.Name
	if m.round.Mode != selection.Ranked || !m.round.Running() {
		return m, selection.Refusef("lists go into a ranked round, and none is running: create one with %s", selection.NextCreateRanked)
	}
	if m.people, err = query.LoadEnrolled(snap); err != nil {
		return m, err
	}
	if len(given.Rankings) > 0 {
		if m.onFile, err = snap.Rankings(); err != nil {
			return m, err
		}
	}
	c := castOf(m.people, m.round.ByTopic)
	lists := given.understand(c)
	m.problems, m.Notes = lists.Problems, lists.Notes
	m.Samples = append(samplesOf(lists.Choices, selection.RoleStudent, c.students, c.options), samplesOf(lists.Rankings, selection.RoleTeacher, c.teachers, c.students)...)
	m.checkLengths(lists.Choices)
	for _, list := range lists.Choices {
		m.mergeChoices(list)
	}
	for _, list := range lists.Rankings {
		m.mergeRanking(list, m.onFile[selection.TeacherID(list.Owner.ID)])
	}
	// The people are not needed again, and take more memory than all the rest.
	m.people = query.Enrolled{}
	return m, m.problems.Err()
}

func (m *listMerge) stamp(cohort selection.Cohort) (query.Stamp, error) {
	return query.StampOf(cohort, struct {
		Filings          []filing
		Rankings, OnFile store.Rankings
	}{m.filings, m.rankings, m.onFile})
}

func castOf(people query.Enrolled, byTopic bool) cast {
	c := cast{
		students: directoryOf(ofStudents, maps.Values(people.Students), studentListing),
		teachers: directoryOf(ofTeachers, maps.Values(people.Teachers), teacherListing),
		topics: directoryOf(ofTopics, maps.Values(people.Topics), func(t selection.Topic) listing {
			return listing{id: string(t.ID), name: t.Title, about: [2]string{people.Teachers[t.Teacher].Name, string(t.Teacher)}, removed: t.Status != selection.TopicApproved}
		}),
	}
	if c.options = c.teachers; byTopic {
		c.options = c.topics
	}
	return c
}

func (m *listMerge) report(problem sheet.Problem) { m.problems.Add(problem) }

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
		m.report(longest.Entries[m.round.MaxChoices].At().Problem(
			"student %s has %d choices and the round allows %d (lists that are too long: %d); shorten them, or raise the limit with %s",
			sheet.Quote(longest.Owner.ID), len(longest.Entries), m.round.MaxChoices, overlong, selection.NextMaxChoices))
	}
}

func (m *listMerge) mergeChoices(list List) {
	student := m.people.Students[selection.StudentID(list.Owner.ID)]
	record, choices := m.people.Records[student.ID], m.choicesOf(list)
	switch {
	case student.Removed || (record.State.HoldsSeat() && !m.round.TakesListBehindSeat(record)):
		m.skip(&m.Choices, list.Owner, student.Removed)
		return
	case record.State == selection.Selecting && slices.Equal(record.Choices, choices):
		m.Choices.Unchanged++
		return
	}
	for i, choice := range choices {
		m.checkEligible(record, choice, list.Entries[i].Ref)
	}
	if choice, over := m.round.OverPerTeacher(choices); over && choice.Teacher != "" {
		m.report(list.Entries[slices.Index(choices, choice)].At().Problem("student %s lists more than %d topics of teacher %s, which is the most that the round allows", sheet.Quote(list.Owner.ID), m.round.MaxPerTeacher, sheet.Quote(string(choice.Teacher))))
	}
	if record.State.HoldsSeat() {
		m.Notes.Add(list.Owner.At().Problem("%s has a seat that is not published yet, and keeps it; the list is only put on file", sheet.Quote(list.Owner.ID)))
	}
	if len(choices) < m.round.MinChoices {
		m.Notes.Add(list.Owner.At().Problem("the list of %s has %d of the %d choices that the round asks for, and counts as incomplete", sheet.Quote(list.Owner.ID), len(choices), m.round.MinChoices))
	}
	if record.State == selection.Selecting && record.MovedAfterDeadline(m.round) {
		m.report(list.Owner.At().Problem("the list of %s on file has been acted on since the deadline and cannot be replaced; delete this one", sheet.Quote(list.Owner.ID)))
	} else if m.mayFile(&m.Choices, list.Owner, record.State == selection.Selecting) {
		m.filings = append(m.filings, filing{student.ID, record.Version, choices})
	}
}

func (m *listMerge) choicesOf(list List) []selection.Choice {
	choices := make([]selection.Choice, len(list.Entries))
	for i, entry := range list.Entries {
		if choices[i].Teacher = selection.TeacherID(entry.ID); m.round.ByTopic {
			choices[i] = m.people.Topics[selection.TopicID(entry.ID)].Choice()
		}
	}
	return choices
}

func (m *listMerge) checkEligible(record selection.Record, choice selection.Choice, cell sheet.Ref) {
	teacher, known := m.people.Teachers[choice.Teacher]
	var topic *selection.Topic
	if choice.Topic != "" {
		topic = new(m.people.Topics[choice.Topic])
	}
	cause := record.Ineligible(teacher, topic)
	if !known || cause == "" && !teacher.Removed && (topic == nil || topic.Status == selection.TopicApproved) {
		return // an unknown one has been reported
	}
	student, teacherID, topicID := sheet.Quote(string(record.Student)), sheet.Quote(string(choice.Teacher)), sheet.Quote(string(choice.Topic))
	switch at := cell.At(); {
	case teacher.Removed:
		m.report(at.Problem("teacher %s was removed from the cohort", teacherID))
	case cause == "":
		m.report(at.Problem("topic %s is not on offer: it was withdrawn, or is not approved", topicID))
	case cause == selection.CauseMajor:
		m.report(at.Problem("teacher %s does not take %s, the major of student %s", teacherID, sheet.Quote(record.Major), student))
	case cause == selection.CauseTopicMajor:
		m.report(at.Problem("topic %s is not for %s, the major of student %s", topicID, sheet.Quote(record.Major), student))
	case cause == selection.CauseTopicType:
		m.report(at.Problem("topic %s is not for %s, the type of student %s", topicID, sheet.Quote(record.Type), student))
	default:
		m.report(at.Problem("teacher %s has rejected student %s", teacherID, student))
	}
}

func (m *listMerge) mergeRanking(list List, onFile []selection.StudentID) {
	teacher := m.people.Teachers[selection.TeacherID(list.Owner.ID)]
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
		m.report(owner.At().Problem("%s has a different list on file; %s overwrites it", sheet.Quote(owner.ID), selection.NextReplace))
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
	m.Notes.Add(owner.At().Problem("%s %s, so this list is left out", sheet.Quote(owner.ID), why))
}

// MergeRankings returns the given rankings that differ from those on file, and notes about them.
func MergeRankings(people query.Enrolled, onFile store.Rankings, given Lists) (store.Rankings, []sheet.Problem, error) {
	lists := given.understand(castOf(people, false))
	m := listMerge{people: people, replace: true, problems: lists.Problems, rankings: store.Rankings{}}
	for _, list := range lists.Rankings {
		m.mergeRanking(list, onFile[selection.TeacherID(list.Owner.ID)])
	}
	return m.rankings, slices.Concat(lists.Notes, m.Notes), m.problems.Err()
}
