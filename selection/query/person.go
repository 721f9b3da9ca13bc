package query

import (
	"fmt"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Person names a student or a teacher.
type Person struct {
	Role selection.Role `json:"role"`
	ID   string         `json:"id"`
	Name string         `json:"name"`
}

// Label words a person by name and ID, since names repeat. It is empty for nobody.
func (p Person) Label() string {
	if p.Name == "" {
		return p.ID
	}
	return fmt.Sprintf("%s (%s)", p.Name, p.ID)
}

// TeacherPerson names a teacher.
func TeacherPerson(t selection.Teacher) Person {
	return Person{selection.RoleTeacher, string(t.ID), t.Name}
}

// StudentPerson names a student.
func StudentPerson(s selection.Student) Person {
	return Person{selection.RoleStudent, string(s.ID), s.Name}
}

var soughtRoles = map[selection.Role]selection.Text{
	"":                    selection.Textf("student or teacher"),
	selection.RoleStudent: selection.Textf("student"),
	selection.RoleTeacher: selection.Textf("teacher"),
}

// FindPerson finds the student or teacher with an ID. An empty role means either.
func FindPerson(snap *store.Snapshot, role selection.Role, id string) (who Person, removed bool, err error) {
	sought, ok := soughtRoles[role]
	if !ok {
		return who, false, selection.Refusef("the role must be student or teacher, not %q", role)
	}
	unknown := selection.Refusef("there is no %s with the ID %q; give the ID as the roster has it, not the name", sought, id)
	if id = strings.TrimSpace(id); !selection.ValidID(id) {
		return who, false, unknown
	}
	student, isStudent, err := snap.Student(selection.StudentID(id))
	if err != nil {
		return who, false, err
	}
	teacher, isTeacher, err := snap.Teacher(selection.TeacherID(id))
	isStudent, isTeacher = isStudent && role != selection.RoleTeacher, isTeacher && role != selection.RoleStudent
	switch {
	case err != nil:
		return who, false, err
	case isStudent && isTeacher:
		return who, false, selection.Refusef("%q is both the student %s and the teacher %s: say which, with %s or %s", id, student.Name, teacher.Name, selection.NextRole.With("student"), selection.NextRole.With("teacher"))
	case isStudent:
		return StudentPerson(student), student.Removed, nil
	case isTeacher:
		return TeacherPerson(teacher), teacher.Removed, nil
	}
	return who, false, unknown
}
