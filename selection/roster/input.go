package roster

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// Remarks is what reading some files found. They travel with the rows, so that
// one refusal lists what is wrong with the files and with their content.
type Remarks struct {
	Problems, Notes sheet.Problems
}

// Files are the office's rosters. Any may be nil.
type Files struct {
	Teachers, Students, Topics, Quotas *sheet.File
	// Capacity, if given, is that of each teacher in the file who has none there.
	Capacity *int
}

// Roster is what the office's files say. A field that a file has no column for
// keeps its value when it is imported again.
type Roster struct {
	Teachers []TeacherRow
	Students []StudentRow
	Topics   []TopicRow
	Quotas   []QuotaRow
	Remarks
}

// source is the row that something was read from.
type source struct{ sheet.Row }

// TeacherRow is a teacher as a roster has them.
type TeacherRow struct {
	selection.Teacher
	source
	// HasCapacity is false where the capacity is left to the teacher's quotas, or to stay as it is.
	HasCapacity bool
}

// StudentRow is a student as a roster has them.
type StudentRow struct {
	selection.Student
	source
}

// TopicRow is a topic as a file has it. Its teacher is found once the cohort is known.
type TopicRow struct {
	selection.Topic
	source
}

// QuotaRow is one teacher's seats for one type of student.
type QuotaRow struct {
	Type     string
	Capacity int
	// None says that the cell was left empty, so that there is to be no such quota.
	None bool
	At   sheet.Place
	source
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
