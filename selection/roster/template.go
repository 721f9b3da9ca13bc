package roster

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// Kind is one of the files that an office brings.
type Kind string

// The kinds, named as their flags are.
const (
	Teachers Kind = "teachers"
	Students Kind = "students"
	Topics   Kind = "topics"
	Quotas   Kind = "quotas"
	Choices  Kind = "choices"
	Rankings Kind = "rankings"
)

// Kinds lists them in the order that scripts know from `seed template --json`, so a new one goes last.
var Kinds = []Kind{Teachers, Students, Choices, Rankings, Topics, Quotas}

type templateColumn struct {
	phrase selection.Phrase
	number bool
}

var templates = map[Kind]struct {
	name    selection.Phrase
	columns []templateColumn
}{
	Teachers: {"teachers ## the sheet of a template", []templateColumn{
		{"teacher_id", false},
		{"name", false},
		{"capacity", true},
		{"department (optional)", false},
		{"research_areas (optional)", false},
		{"majors (split by / or empty for all)", false},
		{"minimum (optional)", true},
		{"email (optional)", false},
	}},
	Students: {"students ## the sheet of a template", []templateColumn{
		{"student_id", false},
		{"name", false},
		{"major (optional)", false},
		{"grade_average (optional)", true},
		{"type (optional)", false},
		{"class (optional)", false},
		{"email (optional)", false},
	}},
	Topics: {"topics ## the sheet of a template", []templateColumn{
		{"topic_id", false},
		{"teacher_id ## beside a student", false},
		{"title ## of a topic", false},
		{"capacity", true},
		{"description (optional)", false},
		{"majors (split by / or empty for all) ## of a topic", false},
		{"types (split by / or empty for all)", false},
	}},
	Quotas: {"quotas ## the sheet of a template", []templateColumn{
		{"teacher_id", false},
		{"type ## of students, in a file", false},
		{"capacity", true},
	}},
	Choices: {"choices ## the sheet of a template", []templateColumn{
		{"student_id", false},
		{"choice 1 (teacher or topic ID)", false},
		{"choice 2 (teacher or topic ID)", false},
		{"choice 3 (teacher or topic ID)", false},
	}},
	Rankings: {"rankings ## the sheet of a template", []templateColumn{
		{"teacher_id", false},
		{"student_id", false},
		{"rank (1 is best)", true},
	}},
}

// Template is a file to fill in. It has no example row, which could be left in
// and imported; the hints are in the headers.
func Template(kind Kind, lang selection.Lang) sheet.Output {
	template := templates[kind]
	table := sheet.Output{Name: template.name.In(lang)}
	for _, column := range template.columns {
		header := column.phrase.In(lang)
		table.Columns = append(table.Columns, sheet.Column{Header: header, Number: column.number})
	}
	return table
}
