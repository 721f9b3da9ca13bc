package roster

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/selection/sheet"
)

// Lists is preferences that were collected elsewhere, as their files have them.
// What a cell means, and even which columns count, depends on who is in the cohort.
type Lists struct {
	Choices, Rankings []sheet.Sheet
	// Best says which number is best where there is a column for each teacher or
	// topic. Empty leaves it to the file.
	Best Best
	Remarks
}

// ReadLists reads students' choices and teachers' rankings; either file may be
// nil. All that is wrong with the files themselves is in the lists' Problems.
func ReadLists(choices, rankings *sheet.File) Lists {
	var r reading
	lists := Lists{Choices: r.table(choices, choiceSchema).Sheets, Rankings: r.table(rankings, rankingSchema).Sheets}
	lists.Remarks = r.Remarks
	return lists
}

// Preferences is lists as they were understood.
type Preferences struct {
	Choices  []List // each a student's, of teachers or topics
	Rankings []List // each a teacher's, of students
	// ByTopic is set by Among where the choices are topics.
	ByTopic bool
	Remarks
}

// List is one person's preferences, best first and without repeats.
type List struct {
	Owner   Mention
	Entries []Mention
}

// Mention is a stored ID, and where a file means it. The ID is empty if the cell meant nobody.
type Mention struct {
	ID string
	sheet.Ref
}

// ListedIDs returns the IDs on a list, best first.
func ListedIDs[ID ~string](list List) []ID {
	ids := make([]ID, len(list.Entries))
	for i, entry := range list.Entries {
		ids[i] = ID(entry.ID)
	}
	return ids
}

// Among understands the lists as those of a roster's people. Where it has no
// students or no teachers or topics, whatever is written for one is taken as its ID.
func (l Lists) Among(roster Roster) Preferences {
	teachers, students := roster.People()
	c := cast{students: &directory{subject: ofStudents}, teachers: &directory{subject: ofTeachers}}
	if len(students) > 0 {
		c.students = directoryOf(ofStudents, slices.Values(students), studentListing)
	}
	if len(teachers) > 0 {
		c.teachers = directoryOf(ofTeachers, slices.Values(teachers), teacherListing)
	}
	c.options = c.teachers
	byTopic := l.haveColumn(fieldTopic, fieldTopicTitle) || len(roster.Topics) > 0 && !l.haveColumn(fieldTeacher, fieldTeacherName)
	if byTopic {
		if c.topics = (&directory{subject: ofTopics}); len(roster.Topics) > 0 {
			c.topics = directoryOf(ofTopics, slices.Values(roster.Topics), func(t TopicRow) listing { return listing{id: string(t.ID), name: t.Title} })
		}
		c.options = c.topics
	}
	preferences := l.understand(c)
	preferences.ByTopic = byTopic
	return preferences
}

func (l Lists) haveColumn(fields ...string) bool {
	return slices.ContainsFunc(l.Choices, func(s sheet.Sheet) bool { return slices.ContainsFunc(fields, s.Has) })
}

// cast is whom lists can mention. options is the teachers or the topics, as the round goes.
type cast struct{ students, teachers, topics, options *directory }

func (l Lists) understand(c cast) Preferences {
	r := reading{Remarks{slices.Clone(l.Problems), slices.Clone(l.Notes)}}
	chosen := listBuilder{reading: &r, cast: c, best: l.Best, index: map[string]int{}}
	for _, s := range l.Choices {
		chosen.used = map[int]bool{}
		chosen.addChoices(s)
	}
	chosen.addAnswers()
	ranked := listBuilder{reading: &r, cast: c, index: map[string]int{}}
	for _, s := range l.Rankings {
		ranked.used = map[int]bool{}
		ranked.addRankings(s)
	}
	preferences := Preferences{Choices: chosen.finish(), Rankings: ranked.finish()}
	preferences.Remarks = r.Remarks
	return preferences
}

// listBuilder gathers lists in the order that their owners first appear.
type listBuilder struct {
	*reading
	cast
	best  Best
	lists []draft
	index map[string]int
	// answers are the rows that each hold a whole list.
	answers []answer
	// used marks the columns of the present sheet that are read though they are no field's.
	used map[int]bool
}

type draft struct {
	owner   Mention
	entries []entry
	// scored says that the ranks are negated scores, between which gaps mean nothing.
	scored bool
}

type entry struct {
	Mention
	rank int
}

func (b *listBuilder) draftOf(owner Mention) *draft {
	if last := len(b.lists) - 1; last >= 0 && b.lists[last].owner.ID == owner.ID {
		return &b.lists[last]
	}
	i, begun := b.index[owner.ID]
	if !begun {
		i = len(b.lists)
		b.index[owner.ID], b.lists = i, append(b.lists, draft{owner: owner})
	}
	return &b.lists[i]
}

// mention finds what a text means, and reports it if that is nobody.
func (b *listBuilder) mention(among *directory, text string, cell sheet.Ref) Mention {
	m := among.find(text)
	if m.found() && among.listings != nil {
		return Mention{m.id, cell}
	}
	switch at := cell.At(); {
	case among.listings == nil:
		if problem, damaged := sheet.IDProblemAt(text, at); damaged {
			b.report(problem)
			return Mention{Ref: cell}
		}
	case among == b.teachers && b.options == b.teachers && b.topics != nil && b.topics.find(text).found():
		b.report(at.Problem("%s is a topic, and this round is by teacher; write the teacher", sheet.Quote(text)))
	case among == b.topics && m.shared == nil && b.teachers.find(text).found():
		b.report(at.Problem("%s is a teacher, and this round is by topic; write the topic", sheet.Quote(text)))
	default:
		b.report(among.problem(text, m, at))
	}
	return Mention{m.id, cell}
}

// finish puts each list in order. Ranks may skip, but a tie has no order.
func (b *listBuilder) finish() []List {
	lists := make([]List, len(b.lists))
	seen := map[string]int{}
	for i, d := range b.lists {
		slices.SortStableFunc(d.entries, func(x, y entry) int { return cmp.Compare(x.rank, y.rank) })
		lists[i] = List{Owner: d.owner, Entries: make([]Mention, 0, len(d.entries))}
		clear(seen)
		for n, e := range d.entries {
			if earlier, repeated := seen[e.ID]; repeated && e.ID != "" {
				b.report(e.At().Problem("%s is repeated on the list of %s: it is also at %s",
					sheet.Quote(e.ID), sheet.Quote(d.owner.ID), d.entries[earlier].At().Beside(e.At())))
				continue
			}
			if n > 0 && d.entries[n-1].rank == e.rank {
				b.report(e.At().Problem("%s gives rank %d twice: it is also at %s",
					sheet.Quote(d.owner.ID), max(e.rank, -e.rank), d.entries[n-1].At().Beside(e.At())))
			}
			seen[e.ID], lists[i].Entries = n, append(lists[i].Entries, e.Mention)
		}
		b.noteGaps(d)
	}
	return lists
}

// noteGaps tells of a list whose later entries move up, since a rank counts in placement.
func (b *listBuilder) noteGaps(d draft) {
	const most = 12
	if d.scored || len(d.entries) == 0 || d.entries[len(d.entries)-1].rank <= len(d.entries) {
		return
	}
	var ranks []string
	for _, e := range d.entries[:min(len(d.entries), most)] {
		ranks = append(ranks, strconv.Itoa(e.rank))
	}
	if len(d.entries) > most {
		ranks = append(ranks, "…")
	}
	b.Notes.Add(d.owner.At().Problem("the list of %s has the ranks %s; its gaps were closed, so that it ends at rank %d",
		sheet.Quote(d.owner.ID), strings.Join(ranks, ", "), len(d.entries)))
}

// columnsOf lists the columns that fit some fields, the surest of each first.
func columnsOf(s *sheet.Layout, fields ...string) (columns []int) {
	for _, field := range fields {
		if column, ok := s.Columns[field]; ok {
			columns = append(append(columns, column), s.Others[field]...)
		}
	}
	return columns
}

// party is the columns that say who one person or topic of a row is. The first that is filled decides, and the names must agree with it.
type party struct {
	among       *directory
	keys, names []int
	// splitName says that a student's name comes in two columns.
	splitName bool
}

func (b *listBuilder) use(columns ...int) {
	for _, column := range columns {
		b.used[column] = true
	}
}

func (b *listBuilder) identify(p party, row sheet.Row) Mention {
	key := p.keys[0]
	for i := 1; i < len(p.keys) && isBlankAnswer(row.Cells.At(key)); i++ {
		if !isBlankAnswer(row.Cells.At(p.keys[i])) {
			key = p.keys[i]
		}
	}
	who := b.mention(p.among, row.Cells.At(key), row.Ref(key))
	for _, column := range p.names {
		if name := row.Cells.At(column); !p.among.agrees(who.ID, name) {
			b.report(p.among.contradiction(who.ID, name, row.AtColumn(column)))
		}
	}
	if p.splitName {
		if name := joinName(row.Get(fieldFirstName), row.Get(fieldLastName)); !p.among.agrees(who.ID, name) {
			b.report(p.among.contradiction(who.ID, name, row.At(fieldLastName)))
		}
	}
	return who
}

func isBlankAnswer(cell string) bool {
	return sheet.SaysNothing(cell) || strings.EqualFold(cell, "anonymous") || cell == "匿名"
}

// joinName puts a Chinese family name first, and any other last.
func joinName(given, family string) string {
	if hasHan(given) && hasHan(family) {
		return family + given
	}
	return strings.TrimSpace(given + " " + family)
}
