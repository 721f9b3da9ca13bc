package profile

import (
	"errors"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// A Row is a student or a teacher: their columns by name in lower case, with the ID as "id".
type Row map[string]string

// ID returns the row's ID.
func (r Row) ID() string { return r["id"] }

// Students checks that the profile has all that a storm needs, and reads its students.
func (p *Profile) Students() ([]Row, error) {
	err := p.require(required{"students", p.students.Text != ""}, required{"select", len(p.Select) > 0}, required{"answers", len(p.Answers) > 0})
	if err != nil {
		return nil, err
	}
	for _, placeholder := range p.Placeholders(FromEnv) {
		if _, err := placeholder.Fit(p.Env(placeholder.Name)); err != nil {
			return nil, err
		}
	}
	columns := []string{"id"}
	for _, placeholder := range p.Placeholders(FromStudent) {
		if !slices.Contains(columns, placeholder.Name) {
			columns = append(columns, placeholder.Name)
		}
	}
	students, err := p.readStudents(columns)
	if err != nil {
		return nil, err
	}
	return students, p.checkColumns(FromStudent, students)
}

func (p *Profile) readStudents(columns []string) ([]Row, error) {
	table, err := p.readTable(columns)
	if err != nil {
		return nil, err
	}
	students, seen := make([]Row, len(table.Rows)), map[string]bool{}
	for i, row := range table.Rows {
		problem, bad := sheet.IDProblem(row, "id")
		if id := row.Get("id"); !bad && seen[id] {
			problem, bad = row.At("id").Problem("student %s is listed twice", sheet.Quote(id)), true
		}
		if bad {
			return nil, p.students.Errorf("students: %s", problem)
		}
		students[i], seen[row.Get("id")] = Row{}, true
		for _, column := range columns {
			if row.Has(column) {
				students[i][column] = row.Get(column)
			}
		}
	}
	return students, nil
}

// readTable tells where a file is at fault but does not quote it, since any cell may be a password.
func (p *Profile) readTable(columns []string) (sheet.Table, error) {
	file, err := sheet.Open(p.beside(p.students.Text))
	if err != nil {
		return sheet.Table{}, p.students.Errorf("students: %w", err)
	}
	schema := sheet.Schema{Fields: []sheet.Field{{Name: "id", Vague: []string{"student_id", "学号"}, Required: true}}}
	for _, column := range columns[1:] {
		schema.Fields = append(schema.Fields, sheet.Field{Name: column})
	}
	table, err := sheet.Read(file, schema)
	if len(table.Rows) == 0 {
		return table, p.students.Errorf("students: %s must be a CSV or Excel table with a header that has the column id, and a row for each student", file.Name)
	}
	if problems, found := errors.AsType[sheet.Problems](err); found {
		return table, p.students.Errorf("students: %s cannot be read; check its separators and quotes, and save it as UTF-8", problems[0].Place)
	}
	return table, err
}

// checkColumns checks that every row has a fitting value for each placeholder of the source.
func (p *Profile) checkColumns(source Source, rows []Row) error {
	for _, placeholder := range p.Placeholders(source) {
		for _, row := range rows {
			value, present := row[placeholder.Name]
			if !present {
				return placeholder.Errorf("%s has no value: there is no column %q", placeholder, placeholder.Name)
			}
			if _, err := placeholder.Fit(value); err != nil {
				return selection.Errorf("%w (%s %q)", err, source, row.ID())
			}
		}
	}
	return nil
}

// CheckTeachers checks that the teachers query gives what the steps use.
func (p *Profile) CheckTeachers(t *Tables) error {
	rows := make([]Row, len(t.Teachers))
	for i, teacher := range t.Teachers {
		rows[i] = teacher.Row
	}
	return p.checkColumns(FromTeacher, rows)
}
