package plan

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// An Act is a kind of step that the office takes in mid-storm.
type Act string

// The acts. Import changes a teacher's capacity and adds the Newcomer; Edit moves the deadline far ahead.
const (
	ActCapacity Act = "capacity"
	ActAssign   Act = "assign"
	ActImport   Act = "import"
	ActEdit     Act = "edit"
	ActClose    Act = "close"
)

// Newcomer is the ID of the student whom an import adds.
const Newcomer = "loadgen-newcomer"

// An OfficeStep is one command of the office's. A plan changes each teacher's
// capacity, and assigns each student, at most once.
type OfficeStep struct {
	Act      Act     `json:"act"`
	Student  Student `json:"student,omitempty"`
	Teacher  Teacher `json:"teacher,omitempty"`
	Capacity int     `json:"capacity,omitempty"`
}

// Resizes reports whether the step sets its teacher's capacity.
func (s OfficeStep) Resizes() bool { return s.Act == ActCapacity || s.Act == ActImport }

// Validate refuses a step, read from a file, that cannot be taken in c.
func (s OfficeStep) Validate(c *Cohort) error {
	known := slices.Contains([]Act{ActCapacity, ActAssign, ActImport, ActEdit, ActClose}, s.Act)
	if !known || s.Student < 0 || int(s.Student) >= len(c.Students) || s.Teacher < 0 || int(s.Teacher) >= len(c.Teachers) {
		return selection.Refusef("a step of the office's is unknown, or names someone outside the cohort")
	}
	return nil
}

// office has students leave and choose again without pause, while the office changes the ground under them.
func (d *draw) office() (Plan, error) {
	const parts = 4
	var p Plan
	if len(d.teachers) < parts || len(d.unused) < 2*parts {
		return p, selection.Refusef("it needs four teachers with seats and eight students")
	}
	raised, imported := d.teachers[0], d.teachers[1]
	lowered, spare := d.teachers[len(d.teachers)-2], d.teachers[len(d.teachers)-1]
	// Some keep a seat with the teacher who is cut down to them, and two more come and go.
	staying := d.takeFor(lowered, min(d.capacity(lowered)/2, len(d.unused)/parts))
	for _, s := range staying {
		p.Race = append(p.Race, Visit{step(Withdraw, s), step(Select, s, lowered)})
	}
	for _, s := range d.takeFor(lowered, 2) {
		p.Race = append(p.Race, Visit{step(Select, s, lowered), step(Withdraw, s)})
	}
	// Nobody asks for the spare teacher, so the first assignment finds a seat.
	assigned := slices.Concat(d.takeFor(spare, 2), d.takeFor(raised, 1))
	if len(assigned) < 3 {
		return p, selection.Refusef("too few students have a major that its teachers take")
	}
	for _, s := range slices.Concat(assigned, d.take(racers)) {
		wishes := slices.DeleteFunc(slices.Clone(d.wishes(s)), func(t Teacher) bool { return t == lowered || t == spare })
		p.Race = append(p.Race, Visit{step(Withdraw, s), step(Select, s, wishes...), step(ReadMe, s)})
	}
	d.shuffle(p.Race)
	p.Office = []OfficeStep{
		{Act: ActAssign, Student: assigned[0], Teacher: spare},
		{Act: ActCapacity, Teacher: raised, Capacity: d.capacity(raised) + 2},
		{Act: ActAssign, Student: assigned[2], Teacher: raised},
		{Act: ActCapacity, Teacher: lowered, Capacity: len(staying)},
		{Act: ActClose},
		{Act: ActEdit},
		{Act: ActImport, Teacher: imported, Capacity: d.capacity(imported) + 1},
		{Act: ActAssign, Student: assigned[1], Teacher: spare},
		{Act: ActClose},
	}
	return p, nil
}
