// Package audit checks a cohort against every invariant.
//
// The checks are pure. They count and compare without calling the rules in
// package selection, so that a bug in the rules cannot hide itself.
package audit

import (
	"fmt"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// Kind names a check, and the findings that it gives.
type Kind string

// The kinds of finding.
const (
	Oversubscription Kind = "oversubscription"
	Drift            Kind = "drift"
	Duplicate        Kind = "duplicate"
	Orphan           Kind = "orphan"
	Contradiction    Kind = "contradiction"
	JournalMismatch  Kind = "journal_mismatch"
	MissingRecord    Kind = "missing_record"
	MissingKey       Kind = "missing_key"
)

// Kinds lists every check in the order of a report.
var Kinds = []Kind{Oversubscription, Drift, Duplicate, Orphan, Contradiction, JournalMismatch, MissingRecord, MissingKey}

var kindNames = map[Kind]selection.Phrase{
	Oversubscription: "oversubscription ## a kind of finding",
	Drift:            "drift ## a kind of finding",
	Duplicate:        "duplicate ## a kind of finding",
	Orphan:           "orphan ## a kind of finding",
	Contradiction:    "contradiction ## a kind of finding",
	JournalMismatch:  "journal_mismatch ## a kind of finding",
	MissingRecord:    "missing_record ## a kind of finding",
	MissingKey:       "missing_key ## a kind of finding",
}

// Text is the kind's name in a report.
func (k Kind) Text() selection.Text { return selection.Textf(kindNames[k]) }

// Person is someone whom a finding concerns. Name is empty if no roster has it.
type Person[ID ~string] struct {
	ID   ID
	Name string
}

func (p Person[ID]) String() string { return strings.TrimSpace(string(p.ID) + " " + p.Name) }

// Teacher and Student are the two kinds of Person.
type (
	Teacher = Person[selection.TeacherID]
	Student = Person[selection.StudentID]
)

// IDs lists the people's IDs.
func IDs[ID ~string](people []Person[ID]) []ID {
	ids := make([]ID, len(people))
	for i, p := range people {
		ids[i] = p.ID
	}
	return ids
}

// Finding is one violated invariant.
type Finding struct {
	Kind     Kind
	Teachers []Teacher
	// Limit is the one that is oversubscribed or has drifted.
	Limit *Limit
	// Students of an oversubscribed limit stand in the order of eviction.
	Students []Student
	// Subject is the teacher, student or key that is wrong, and What the part of it.
	Subject         string
	What            selection.Text
	Expected, Found selection.Text
	// Fix is the step that mends it. Where that takes a seat, Otherwise is
	// the one that mends it and does not. Tables from other systems get neither.
	Fix, Otherwise selection.NextStep
}

// Message says the finding in one line.
func (f Finding) Message() selection.Text {
	return selection.Textf("%s: %s: expected %s, found %s", f.Subject, f.What, f.Expected, f.Found).Offering(f.Fix, f.Otherwise)
}

// verbatim is a value that reads the same in every language.
func verbatim[T ~string | ~int](value T) selection.Text {
	return selection.Verbatim(fmt.Sprint(value))
}
