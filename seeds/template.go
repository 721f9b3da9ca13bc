package seeds

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/tabular"
)

// Kind is one of the files that an office brings.
type Kind string

// The kinds, named as their flags are.
const (
	Teachers Kind = "teachers"
	Students Kind = "students"
	Choices  Kind = "choices"
	Rankings Kind = "rankings"
)

// Kinds lists them in the order that a round needs them.
var Kinds = []Kind{Teachers, Students, Choices, Rankings}

type templateColumn struct {
	en, zh string
	number bool
}

var templates = map[Kind]struct {
	zh      string
	columns []templateColumn
}{
	Teachers: {"教师", []templateColumn{
		{"teacher_id", "工号", false},
		{"name", "姓名", false},
		{"capacity", "名额", true},
		{"department (optional)", "系部（选填）", false},
		{"research_areas (optional)", "研究方向（选填）", false},
		{"majors (split by / or empty for all)", "招收专业（多个用、分隔，不填为不限）", false},
	}},
	Students: {"学生", []templateColumn{
		{"student_id", "学号", false},
		{"name", "姓名", false},
		{"major (optional)", "专业（选填）", false},
		{"grade_average (optional)", "绩点（选填）", true},
	}},
	Choices: {"志愿", []templateColumn{
		{"student_id", "学号", false},
		{"choice 1 (teacher ID)", "第一志愿（导师工号）", false},
		{"choice 2 (teacher ID)", "第二志愿（导师工号）", false},
		{"choice 3 (teacher ID)", "第三志愿（导师工号）", false},
	}},
	Rankings: {"导师排序", []templateColumn{
		{"teacher_id", "工号", false},
		{"student_id", "学号", false},
		{"rank (1 is best)", "排名（1 为最优先）", true},
	}},
}

// Template is a file to fill in. It has no example row, which could be left in
// and imported; the hints are in the headers.
func Template(kind Kind, lang selection.Lang) tabular.Output {
	template := templates[kind]
	table := tabular.Output{Name: selection.Text{EN: string(kind), ZH: template.zh}.In(lang)}
	for _, column := range template.columns {
		header := selection.Text{EN: column.en, ZH: column.zh}.In(lang)
		table.Columns = append(table.Columns, tabular.Column{Header: header, Number: column.number})
	}
	return table
}
