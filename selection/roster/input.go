package roster

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// Remarks is what reading some files found. They travel with the rows, so that
// one refusal lists what is wrong with the files and with their content.
type Remarks struct {
	Problems sheet.Problems
	Notes    sheet.Problems
}

// Files are the office's rosters. Any may be nil.
type Files struct {
	Teachers, Students *sheet.File
}

// Roster is the people in the office's files.
type Roster struct {
	Teachers []TeacherRow
	Students []StudentRow
	Remarks
}

// TeacherRow is a teacher as a roster has them. A field that the roster has no
// column for keeps its value when the teacher is imported again.
type TeacherRow struct {
	selection.Teacher
	At, CapacityAt                     sheet.Place
	HasDepartment, HasAreas, HasMajors bool
}

// StudentRow is a student as a roster has them.
type StudentRow struct {
	selection.Student
	At                 sheet.Place
	HasMajor, HasGrade bool
}

// People returns the roster without its origins.
func (r Roster) People() ([]selection.Teacher, []selection.Student) {
	teachers, students := make([]selection.Teacher, len(r.Teachers)), make([]selection.Student, len(r.Students))
	for i, row := range r.Teachers {
		teachers[i] = row.Teacher
	}
	for i, row := range r.Students {
		students[i] = row.Student
	}
	return teachers, students
}
