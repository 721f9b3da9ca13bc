package roster

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

// ImportPlan is what importing a roster adds and changes. It never drops anyone.
type ImportPlan struct {
	Rehearsal          bool
	Teachers, Students Tally
	Topics, Quotas     Tally
	Added              []query.Person
	AddedTopics        []query.TopicName
	Changes            []Change
	Notes              sheet.Problems
	Stamp              query.Stamp
}

// Tally counts the people of one role, the topics or the quotas.
type Tally struct {
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	// Absent are in the cohort and not in the file. They stay.
	Absent int `json:"absent"`
}

// RoleTopic stands in a Change for the role that a topic lacks.
const RoleTopic selection.Role = "topic"

// Change is one field of one person or topic, before and after.
type Change struct {
	query.Person
	Field Field `json:"field"`
	// Type is that of a quota.
	Type string `json:"type,omitempty"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Field is something that a roster says about a person.
type Field string

var fieldLabels = map[Field]selection.Phrase{
	"name":        "name ## a field of a roster",
	"capacity":    "capacity ## a field of a roster",
	"department":  "department ## a field of a roster",
	"areas":       "areas ## a field of a roster",
	"majors":      "majors ## a field of a roster",
	"major":       "major ## a field of a roster",
	"grade":       "grade ## a field of a roster",
	"minimum":     "minimum ## a field of a roster",
	"email":       "email ## a field of a roster",
	"type":        "type ## a field of a roster",
	"class_rank":  "class rank ## a field of a roster",
	"title":       "title ## a field of a roster",
	"description": "description ## a field of a roster",
	"types":       "types ## a field of a roster",
	"status":      "status ## a field of a roster",
	"class":       "class ## a field of a roster",
	"removed":     "removed ## a field of a roster",
}

// What names the field for its reader.
func (c Change) What() selection.Text {
	if c.Type != "" {
		return selection.Textf("quota for %s", c.Type)
	}
	return selection.Textf(fieldLabels[c.Field])
}

// Any reports whether the import had any of these.
func (t Tally) Any() bool { return t != Tally{} }

func (t *Tally) count(changed bool) {
	if changed {
		t.Changed++
	} else {
		t.Unchanged++
	}
}
