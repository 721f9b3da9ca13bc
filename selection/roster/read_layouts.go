package roster

import (
	"regexp"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// sampleRows is how many filled cells of a column tell what it holds.
const sampleRows = 50

// usualChoices is room enough for most lists.
const usualChoices = 5

// addChoices finds which of four layouts a sheet has: a row for each choice, or
// a row for each student with a column for each choice, a column for each
// teacher or topic, or one column for the whole list.
func (b *listBuilder) addChoices(s sheet.Sheet) {
	numbered := slices.DeleteFunc(slices.Clone(choiceFields), func(field string) bool { return !s.Has(field) })
	hasOption := slices.ContainsFunc([]string{fieldTeacher, fieldTeacherName, fieldTopic, fieldTopicTitle}, s.Has)
	var read listReader
	switch perChoice := hasOption && s.Has(fieldRank); {
	case perChoice && len(numbered) > 0:
		b.report(s.At().Problem("there are both teacher_id and rank columns and a column per choice; keep one layout"))
	case perChoice:
		b.addRowPerChoice(s)
	case len(numbered) > 0 && !s.Has(fieldChoices):
		read = b.columnPerChoice(s, numbered)
	default:
		read = b.surveyLayout(s)
	}
	if read != nil {
		student := b.studentParty(s, columnsOf(s.Layout, fieldName))
		for _, row := range s.Rows {
			b.answers = append(b.answers, answer{b.identify(student, row), row, read, len(numbered) > 0})
		}
	}
	s.NoteUnread(&b.Notes, b.used)
}

// listReader reads the list in one student's row.
type listReader func(sheet.Row) draft

var formsCompletion = regexp.MustCompile(`(?i)^(completion time|完成时间)$`)

// studentParty goes by address or name only if there is no ID. The column that
// Microsoft Forms heads ID numbers its answers.
func (b *listBuilder) studentParty(s sheet.Sheet, plainNames []int) party {
	p := party{among: b.students, splitName: s.Has(fieldFirstName) || s.Has(fieldLastName), names: append(columnsOf(s.Layout, fieldStudentName), plainNames...)}
	p.keys = slices.Concat(columnsOf(s.Layout, fieldEmail), p.names)
	if column, ok := s.Columns[fieldStudent]; ok {
		numbersAnswers := strings.EqualFold(s.Headers.At(column), "id") && s.Has(fieldTime) && formsCompletion.MatchString(s.Headers.At(s.Columns[fieldTime]))
		if !numbersAnswers || len(p.keys) == 0 {
			p.keys = []int{column}
		}
	}
	b.use(slices.Concat(p.keys, p.names)...)
	return p
}

// partyOf goes by the first of the fields that the sheet has, and checks the others against it.
func (b *listBuilder) partyOf(s sheet.Sheet, among *directory, fields ...string) (p party) {
	p.among = among
	for _, field := range fields {
		if column, ok := s.Columns[field]; ok && p.keys == nil {
			p.keys, p.names = []int{column}, slices.Clone(s.Others[field])
		} else {
			p.names = append(p.names, columnsOf(s.Layout, field)...)
		}
	}
	b.use(p.names...)
	return p
}

// sharePlainNames gives each column headed just "name" to the party whose ID is nearest on its left.
func (b *listBuilder) sharePlainNames(s sheet.Sheet, other *party) (student party) {
	var own []int
	id, hasID := s.Columns[fieldStudent]
	for _, column := range columnsOf(s.Layout, fieldName) {
		key := other.keys[0]
		if hasID && (key < column && (id < key || id > column) || column < key && key < id) {
			other.names = append(other.names, column)
		} else {
			own = append(own, column)
		}
		b.use(column)
	}
	return b.studentParty(s, own)
}

func (b *listBuilder) addRowPerChoice(s sheet.Sheet) {
	option := b.partyOf(s, b.options, fieldTeacher, fieldTeacherName)
	switch hasTopics := s.Has(fieldTopic) || s.Has(fieldTopicTitle); {
	case hasTopics && (b.options == b.topics || option.keys == nil && b.options.listings == nil):
		option = b.partyOf(s, b.options, fieldTopic, fieldTopicTitle, fieldTeacher, fieldTeacherName)
	case b.options == b.topics:
		b.report(s.At().Problem("this round is by topic, and there is no topic_id column; add one, or choose it with %s", selection.NextColumn.With("topic_id=HEADER")))
		return
	case option.keys == nil:
		b.report(s.At().Problem("these are choices of topics, and this round is by teacher; give teacher_id in place of topic_id"))
		return
	}
	student := b.sharePlainNames(s, &option)
	for _, row := range s.Rows {
		b.addEntry(row, b.identify(student, row), b.identify(option, row))
	}
}

func (b *listBuilder) addRankings(s sheet.Sheet) {
	teacher := b.partyOf(s, b.teachers, fieldTeacher, fieldTeacherName)
	student := b.sharePlainNames(s, &teacher)
	for _, row := range s.Rows {
		b.addEntry(row, b.identify(teacher, row), b.identify(student, row))
	}
	s.NoteUnread(&b.Notes, b.used)
}

func (b *listBuilder) addEntry(row sheet.Row, owner, listed Mention) {
	if rank, ok := b.rank(row); ok && owner.ID != "" {
		list := b.draftOf(owner)
		if list.entries == nil {
			list.entries = make([]entry, 0, usualChoices)
		}
		list.entries = append(list.entries, entry{listed, rank})
	}
}

// mostly reports whether most of the first filled cells of a column pass a test.
func mostly(s sheet.Sheet, column int, test func(cell string) bool) bool {
	filled, passed := 0, 0
	for _, row := range s.Rows {
		if cell := row.Cells.At(column); !sheet.SaysNothing(cell) {
			if filled++; test(cell) {
				passed++
			}
			if filled == sampleRows {
				break
			}
		}
	}
	return passed > 0 && 2*passed >= filled
}

// recognises reports whether a text is meant as an option, though perhaps not as one alone.
func (d *directory) recognises(text string) bool {
	m := d.find(text)
	return m.found() || m.shared != nil
}

func (b *listBuilder) columnPerChoice(s sheet.Sheet, fields []string) listReader {
	if !slices.Equal(fields, choiceFields[:len(fields)]) {
		missing := choiceFields[slices.IndexFunc(choiceFields, func(field string) bool { return !s.Has(field) })]
		b.report(s.At().Problem("there is no %s column, though there is a later one; choose it with %s", missing, selection.NextColumn.With(missing+"=HEADER")))
		return nil
	}
	parties := make([]party, len(fields))
	for i, field := range fields {
		// Beside a choice's ID there may be a name, or in a round by topic its teacher.
		columns := columnsOf(s.Layout, field)
		p := party{among: b.options, keys: slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return !mostly(s, column, b.options.recognises) })}
		if len(p.keys) == 0 {
			p.keys = columns[:1]
		}
		p.names = slices.DeleteFunc(slices.Clone(columns), func(column int) bool {
			return b.options != b.topics && b.topics != nil && !slices.Contains(p.keys, column) && mostly(s, column, b.topics.recognises)
		})
		if len(columns) == 1 {
			p.names = nil
		}
		b.use(p.names...)
		parties[i] = p
	}
	return func(row sheet.Row) (list draft) {
		list.entries = make([]entry, 0, len(parties))
		for i, p := range parties {
			if slices.ContainsFunc(p.keys, func(column int) bool { return !isSkipped(row.Cells.At(column)) }) {
				list.entries = append(list.entries, entry{b.identify(p, row), i + 1})
			}
		}
		return list
	}
}

// isSkipped includes the numbers that 问卷星 exports for a question that was skipped or left empty.
func isSkipped(cell string) bool { return sheet.SaysNothing(cell) || cell == "-2" || cell == "-3" }

var listHeader = regexp.MustCompile(`(?i)志愿|排序|意向|rank|choice|prefer|order`)

// surveyLayout goes by what the headers and cells mean, since a form's questions can be worded in any way.
func (b *listBuilder) surveyLayout(s sheet.Sheet) listReader {
	if column, ok := s.Columns[fieldChoices]; ok {
		return b.listInCell(s, column)
	}
	if read, ok := b.columnPerOption(s); ok {
		return read
	}
	candidates := slices.Concat(s.Unread(), columnsOf(s.Layout, fieldRank, fieldTeacher, fieldTeacherName, fieldTopic, fieldTopicTitle))
	candidates = slices.DeleteFunc(candidates, func(column int) bool {
		several := false
		holdsOptions := mostly(s, column, func(cell string) bool {
			options := b.options.splitList(cell)
			several = several || len(options) > 1
			return slices.ContainsFunc(options, b.options.recognises)
		})
		asked := listHeader.MatchString(s.Headers.At(column))
		return !holdsOptions || !several && !asked || b.options.listings == nil && !asked
	})
	switch len(candidates) {
	case 1:
		return b.listInCell(s, candidates[0])
	case 0:
		b.report(s.At().Problem("choices need the columns student_id, teacher_id and rank, or student_id and then choice1, choice2 and so on, a column for each teacher or topic, or one with the whole list; map other headers with %s", selection.NextColumn))
	default:
		b.report(s.AtHeader(candidates[1]).Problem("this column and %s could both be the list; choose with %s", sheet.Quote(s.Headers.At(candidates[0])), selection.NextColumn.With("choices=HEADER")))
	}
	return nil
}

func (b *listBuilder) listInCell(s sheet.Sheet, column int) listReader {
	b.use(column)
	if slices.ContainsFunc(s.Rows, func(row sheet.Row) bool { return strings.Contains(row.Cells.At(column), "┋") }) {
		b.Notes.Add(s.AtHeader(column).Problem("┋ separates the ticks of a multiple-choice question, which come in the form's order and not the student's; they were read as first choice, second and so on"))
	}
	return func(row sheet.Row) (list draft) {
		if cell := row.Cells.At(column); !isSkipped(cell) {
			options := b.options.splitList(cell)
			for i, option := range options[:min(len(options), len(choiceFields))] {
				list.entries = append(list.entries, entry{b.mention(b.options, option, row.Ref(column)), i + 1})
			}
		}
		return list
	}
}
