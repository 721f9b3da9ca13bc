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

// FindPerson finds the student or teacher with an ID, in any spelling. An empty role means either.
func FindPerson(snap *store.Snapshot, role selection.Role, id string) (who Person, removed bool, err error) {
	sought, ok := soughtRoles[role]
	if !ok {
		return who, false, selection.Refusef("the role must be student or teacher, not %q", role)
	}
	if who, removed, err = findExactly(snap, role, strings.TrimSpace(id)); err != nil || who.ID != "" {
		return who, removed, err
	}
	known, err := spellings(snap, role)
	if err != nil {
		return who, false, err
	}
	if stored, found := known.Find(id); found {
		return findExactly(snap, role, stored)
	}
	return who, false, selection.Refusef("there is no %s with the ID %q; give the ID as the roster has it, not the name", sought, id)
}

// spellings reads every ID of a role. Only an ID that is not typed as it is stored costs that much.
func spellings(snap *store.Snapshot, role selection.Role) (selection.Spellings, error) {
	teachers, err := snap.Teachers()
	if err != nil {
		return nil, err
	}
	students, err := snap.Students()
	known := selection.Spellings{}
	for _, t := range teachers {
		if role != selection.RoleStudent {
			known.Add(string(t.ID))
		}
	}
	for _, s := range students {
		if role != selection.RoleTeacher {
			known.Add(string(s.ID))
		}
	}
	return known, err
}

// findExactly returns nobody if no one has the ID.
func findExactly(snap *store.Snapshot, role selection.Role, id string) (who Person, removed bool, err error) {
	if !selection.ValidID(id) {
		return who, false, nil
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
	return who, false, nil
}
