package roster

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

// A subject is what a directory lists.
type subject int

const (
	ofStudents subject = iota
	ofTeachers
	ofTopics
)

var subjectNames = [...]selection.Phrase{"student", "teacher", "topic"}

// listing is a student, a teacher or a topic, by all that a file may call it.
type listing struct {
	id, name, email string
	// about is what may be written beside a name: a department, or a topic's teacher.
	about   [2]string
	removed bool
}

func (l listing) label() string { return query.Person{ID: l.id, Name: l.name}.Label() }

// directory finds what a cell means. One that lists nobody takes every cell for an ID.
type directory struct {
	subject  subject
	listings map[string]listing
	// The rest is made only once a cell is not an exact ID.
	ids     selection.Spellings
	names   map[string][]string
	emails  map[string][]string
	matches map[string]match
}

func directoryOf[Row any](of subject, rows iter.Seq[Row], list func(Row) listing) *directory {
	d := &directory{subject: of, listings: map[string]listing{}}
	for row := range rows {
		l := list(row)
		d.listings[l.id] = l
	}
	return d
}

func studentListing(s selection.Student) listing {
	return listing{id: string(s.ID), name: s.Name, email: s.Email, about: [2]string{s.Major}, removed: s.Removed}
}

func teacherListing(t selection.Teacher) listing {
	return listing{id: string(t.ID), name: t.Name, email: t.Email, about: [2]string{t.Department}, removed: t.Removed}
}

// match is what a text means: one ID, or else why not.
type match struct {
	id string
	// shared are those who have the name.
	shared []string
	// A text with the ID claimed, and the name of someone else or of nobody, is a contradiction.
	claimed, name string
}

func (m match) found() bool { return m.id != "" }

func (d *directory) index() {
	if d.ids != nil {
		return
	}
	d.ids, d.names, d.emails, d.matches = selection.Spellings{}, map[string][]string{}, map[string][]string{}, map[string]match{}
	for id, l := range d.listings {
		d.ids.Add(id)
		name, email := looseKey(l.name), selection.IDKey(l.email)
		d.names[name], d.emails[email] = append(d.names[name], id), append(d.emails[email], id)
	}
	delete(d.names, "")
	delete(d.emails, "")
}

// looseKey also drops the punctuation that forms and typists change. It keeps C++ apart from C#.
func looseKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPunct(r) && r != '#' {
			return -1
		}
		return r
	}, selection.NameKey(name))
}

// find takes an ID in any spelling, an e-mail address, a name, or a survey's option.
func (d *directory) find(text string) match {
	if _, exact := d.listings[text]; exact || d.listings == nil {
		return match{id: text}
	}
	d.index()
	m, known := d.matches[text]
	if !known {
		if m = d.findPlain(text); !m.found() && m.shared == nil {
			m = d.findOption(text)
		}
		d.matches[text] = m
	}
	return m
}

func (d *directory) findPlain(text string) match {
	d.index()
	if id, ok := d.ids.Find(text); ok {
		return match{id: id}
	}
	if account, _, isAddress := strings.Cut(text, "@"); isAddress {
		if ids := d.emails[selection.IDKey(text)]; len(ids) > 0 {
			return d.oneOf(ids)
		}
		if id, ok := d.ids.Find(account); ok && !strings.ContainsAny(text, " ,;") {
			return match{id: id}
		}
	}
	return d.oneOf(d.named(text))
}

// named lists those who have a name, which may be written as "Fenn, Ada".
func (d *directory) named(name string) []string {
	ids := d.names[looseKey(name)]
	if family, given, inverted := strings.Cut(name, ","); len(ids) == 0 && inverted && d.subject != ofTopics {
		return d.names[looseKey(given+family)]
	}
	return ids
}

// oneOf passes over those who were removed, unless all were.
func (d *directory) oneOf(ids []string) match {
	if len(ids) > 1 {
		if present := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return d.listings[id].removed }); len(present) > 0 {
			ids = present
		}
	}
	if len(ids) == 1 {
		return match{id: ids[0]}
	}
	return match{shared: slices.Sorted(slices.Values(ids))}
}

// problem says why a text was not found.
func (d *directory) problem(text string, m match, at sheet.Place) sheet.Problem {
	const mostZeros = 8
	kind := subjectNames[d.subject]
	switch {
	case len(m.shared) > 0:
		return at.Problem("%[1]s could be the %[2]s with any of the IDs %[3]s; write the ID", sheet.Quote(text), kind, sheet.QuoteAll(m.shared))
	case m.claimed != "":
		return d.contradiction(m.claimed, m.name, at)
	}
	if problem, damaged := sheet.IDProblemAt(text, at); damaged {
		return problem
	}
	for zeros := 1; zeros <= mostZeros; zeros++ {
		if l, ok := d.listings[strings.Repeat("0", zeros)+text]; ok {
			return sheet.LostZeros(at, text, l.id)
		}
	}
	return at.Problem("there is no %s %s in the cohort", kind, sheet.Quote(text))
}

// contradiction names both of those whom an ID and the name beside it mean.
func (d *directory) contradiction(id, name string, at sheet.Place) sheet.Problem {
	if other := d.find(name); other.found() || len(other.shared) > 0 {
		others := other.shared
		if other.found() {
			others = []string{other.id}
		}
		return at.Problem("the ID is that of %s, but the name is that of %s; correct one of them",
			sheet.Quote(d.listings[id].label()), sheet.Quote(d.listings[others[0]].name+" ("+strings.Join(others, ", ")+")"))
	}
	return at.Problem("the ID is that of %s, but the name beside it is %s; correct one of them, or clear the name",
		sheet.Quote(d.listings[id].label()), sheet.Quote(name))
}

// agrees reports whether what a file has beside an ID can describe its owner.
// A name in another script than the roster's cannot be compared, and passes.
func (d *directory) agrees(id, written string) bool {
	l, known := d.listings[id]
	if !known || written == l.name || isBlankAnswer(written) {
		return true
	}
	if m := d.find(written); m.found() || len(m.shared) > 0 {
		return m.id == id || slices.Contains(m.shared, id) || looseKey(written) == looseKey(l.name)
	}
	return d.describes(l, written) || d.subject != ofTopics && hasHan(written) != hasHan(l.name)
}

func isHan(r rune) bool       { return r > unicode.MaxASCII && unicode.Is(unicode.Han, r) }
func hasHan(text string) bool { return strings.ContainsFunc(text, isHan) }
