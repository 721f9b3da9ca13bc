package roster

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// studied is the majors and types that students have.
type studied struct {
	// majors has each major's spelling, by the keys of its parts between separators.
	majors    map[string]string
	mostParts int
	types     map[string]bool
}

func studiedBy(students iter.Seq[selection.Student]) studied {
	s := studied{majors: map[string]string{}, types: map[string]bool{}}
	seen := map[[2]string]bool{}
	for student := range students {
		if both := [2]string{student.Major, student.Type}; !student.Removed && !seen[both] {
			seen[both] = true
			parts := partsOfMajor(student.Major)
			if other, taken := s.majors[partsKey(parts)]; !taken || student.Major < other {
				s.majors[partsKey(parts)] = student.Major
			}
			s.mostParts, s.types[selection.TypeKey(student.Type)] = max(s.mostParts, len(parts)), true
		}
	}
	return s
}

func partsOfMajor(major string) []string { return splitOutsideBrackets(major, majorSeparators+",") }

func partsKey(parts []string) string { return selection.MajorKey(strings.Join(parts, ",")) }

func (s studied) has(major string) bool {
	_, ok := s.majors[partsKey(partsOfMajor(major))]
	return ok
}

// regroup joins again each run of a list that is one student's major, such as
// "Politics, Philosophy and Economics", and parts an item that is several students'.
func (s studied) regroup(majors []string) (whole []string) {
	const mostParts = 12
	for len(majors) > 0 {
		n := min(len(majors), s.mostParts, mostParts)
		for n > 1 && s.majors[partsKey(majors[:n])] == "" {
			n--
		}
		parts := partsOfMajor(majors[0])
		switch {
		case n > 1:
			whole = append(whole, s.majors[partsKey(majors[:n])])
		case len(parts) > 1 && !s.has(majors[0]) && !slices.ContainsFunc(parts, func(part string) bool { return !s.has(part) }):
			for _, part := range parts {
				whole = append(whole, strings.TrimSpace(part))
			}
		default:
			whole = append(whole, majors[0])
		}
		majors = majors[max(n, 1):]
	}
	return whole
}

// noteUnmatched points out majors and types that are probably misspelt.
func (m *rosterMerge) noteUnmatched(s studied) {
	if len(s.majors) == 0 {
		return
	}
	taught, offered, types := map[string]bool{}, map[string]bool{}, map[string]bool{}
	add := func(set map[string]bool, names ...string) {
		for _, name := range names {
			set[name] = true
		}
	}
	for _, t := range m.after.Teachers {
		if !t.Removed {
			add(taught, t.Majors...)
			for _, quota := range t.Quotas {
				add(types, quota.Type)
			}
		}
	}
	for _, t := range m.after.Topics {
		if t.Status == selection.TopicApproved {
			add(offered, t.Majors...)
			add(types, t.Types...)
		}
	}
	note := func(set map[string]bool, known func(string) bool, phrase selection.Phrase) {
		for _, name := range slices.Sorted(maps.Keys(set)) {
			if !known(name) {
				m.Notes.Add(sheet.Place{}.Problem(phrase, sheet.Quote(name)))
			}
		}
	}
	note(taught, s.has, "a teacher takes the major %s, which no student has; check its spelling")
	note(offered, s.has, "a topic is for the major %s, which no student has; check its spelling")
	note(types, func(name string) bool { return s.types[selection.TypeKey(name)] }, "a quota or a topic is for the type %s, which no student has; check its spelling")
}

// noteSeatsKept points out seats that the new majors and types would not have allowed. Nobody loses a seat by an import.
func (m *rosterMerge) noteSeatsKept() {
	if len(m.Changes) == 0 {
		return
	}
	for _, id := range m.before.StudentIDs() {
		seat := m.before.Records[id].HeldSeat()
		was, is := m.before.Students[id], m.student(id)
		topicWas, topic := m.before.Topics[seat.Topic], m.after.Topics[seat.Topic]
		switch {
		case seat.Teacher == "":
		case m.before.Teachers[seat.Teacher].Takes(was.Major) && !m.after.Teachers[seat.Teacher].Takes(is.Major):
			m.Notes.Add(sheet.Place{}.Problem("student %s keeps the seat with teacher %s, who no longer takes their major", sheet.Quote(string(id)), sheet.Quote(string(seat.Teacher))))
		case topicWas.TakesMajor(was.Major) && topicWas.TakesType(was.Type) && (!topic.TakesMajor(is.Major) || !topic.TakesType(is.Type)):
			m.Notes.Add(sheet.Place{}.Problem("student %s keeps the seat on topic %s, which is no longer for their major or type", sheet.Quote(string(id)), sheet.Quote(string(seat.Topic))))
		}
	}
}
