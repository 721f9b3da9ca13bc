package office

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// Remove takes out of the cohort a student who has left, or a teacher who holds nobody. Their
// history stays.
type Remove struct {
	ID     string
	Role   selection.Role // needed only for an ID that is both a student's and a teacher's
	Reason string
}

func (r Remove) plan(d *draft) error {
	who, err := d.present(r.Role, r.ID)
	if err != nil {
		return err
	}
	if who.Role == selection.RoleStudent {
		err = d.removeStudent(who, r.Reason)
	} else {
		err = d.removeTeacher(who, r.Reason)
	}
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.DeleteAccounts(selection.Actor{Role: who.Role, ID: who.ID}) })
	d.detail("The access code stops working. The history stays.")
	d.Question = selection.Textf("Remove %s from the cohort?", who.Label())
	d.Done = selection.Textf("Removed %s from the cohort.", who.Label())
	return err
}

func (d *draft) removeStudent(who query.Person, reason string) error {
	_, facts, err := d.except(exception{action: selection.RemoveStudent, reason: reason, students: []query.Person{who}})
	if err != nil {
		return err
	}
	if facts.Records[selection.StudentID(who.ID)].State.HoldsSeat() {
		d.detail("The seat with %s is given back.", d.Moves[0].Origin())
	}
	student, _, err := d.snap.Student(selection.StudentID(who.ID))
	student.Removed = true
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.UpdateStudents([]selection.Student{student}) })
	return err
}

func (d *draft) removeTeacher(who query.Person, reason string) error {
	if _, _, err := d.except(exception{action: selection.RemoveTeacher, reason: reason, teacher: who}); err != nil {
		return err
	}
	switch affected, err := d.depart(selection.Choice{Teacher: selection.TeacherID(who.ID)}); {
	case err != nil:
		return err
	case affected == 0:
	case d.round.Mode == selection.Apply:
		d.warn("the open applications of %s end", query.StudentCount(affected))
	case d.round.Phase(d.clock.Now) == selection.PhaseClosed:
		d.warn("the current choice of %s is struck", query.StudentCount(affected))
	default:
		d.warn("the teacher comes off the lists of %s", query.StudentCount(affected))
	}
	return nil
}

// Restore brings a removed student or teacher back, without the seat, lists or code that they lost.
type Restore struct {
	ID     string
	Role   selection.Role // needed only for an ID that is both a student's and a teacher's
	Reason string
}

func (r Restore) plan(d *draft) error {
	who, removed, err := query.FindPerson(d.snap, r.Role, r.ID)
	if err != nil {
		return err
	}
	if !removed {
		return selection.Refusef("%s was not removed, and is in the cohort", who.Label())
	}
	reason, err := selection.CheckReason(r.Reason)
	if err != nil {
		return err
	}
	if who.Role == selection.RoleStudent {
		err = d.restoreStudent(selection.StudentID(who.ID), reason)
	} else {
		err = d.restoreTeacher(selection.TeacherID(who.ID), reason)
	}
	d.detail("The old access code stays void; %s issues a new one.", selection.NextCodes)
	d.Question = selection.Textf("Bring %s back into the cohort?", who.Label())
	d.Done = selection.Textf("Brought %s back into the cohort.", who.Label())
	return err
}

func (d *draft) restoreStudent(id selection.StudentID, reason string) error {
	student, _, err := d.snap.Student(id)
	student.Removed = false
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.UpdateStudents([]selection.Student{student}) })
	d.command(selection.Reinstate, reason, id)
	d.detail("The student starts again with no seat and no list.")
	return err
}

func (d *draft) restoreTeacher(id selection.TeacherID, reason string) error {
	teacher, _, err := d.snap.Teacher(id)
	teacher.Removed = false
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.UpdateTeachers([]selection.Teacher{teacher}) })
	d.command(selection.Reinstate, reason).Teacher = id
	d.detail("The teacher offers %s again. Lists that they were taken off stay as they are.", query.SeatCount(teacher.Capacity))
	return err
}
