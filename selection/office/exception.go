package office

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// Assign gives a student a confirmed seat with a teacher, in place of any that they hold. It
// overrides majors and rejections, but never capacity.
type Assign struct {
	Student selection.StudentID
	Teacher selection.TeacherID
	Reason  string
}

func (a Assign) plan(d *draft) error {
	student, err := d.present(selection.RoleStudent, string(a.Student))
	if err != nil {
		return err
	}
	teacher, err := d.present(selection.RoleTeacher, string(a.Teacher))
	if err != nil {
		return err
	}
	facts, err := d.except(selection.Assign, a.Reason, student, teacher, 0)
	if err != nil {
		return err
	}
	record, to := facts.Records[selection.StudentID(student.ID)], facts.Teachers[selection.TeacherID(teacher.ID)]
	if seat := record.Seat(); seat != "" && seat != to.ID {
		d.detail("The seat with %s is given back.", d.Moves[0].From.Label())
	}
	if !to.Takes(record.Major) {
		d.warn("%s does not take the major %q", teacher.Label(), record.Major)
	}
	if record.RejectedBy.Bar(selection.Choice{Teacher: to.ID}) {
		d.warn("%s has rejected this student", teacher.Label())
	}
	d.Question = selection.Textf("Assign %s to %s?", student.Label(), teacher.Label())
	d.Done = selection.Textf("Assigned %s to %s.", student.Label(), teacher.Label())
	return nil
}

// Unassign takes a student's seat back, confirmed or not.
type Unassign struct {
	Student selection.StudentID
	Reason  string
}

func (u Unassign) plan(d *draft) error {
	student, err := d.present(selection.RoleStudent, string(u.Student))
	if err != nil {
		return err
	}
	facts, err := d.except(selection.Unassign, u.Reason, student, query.Person{}, 0)
	if err != nil {
		return err
	}
	move := d.Moves[0]
	if move.State == selection.Selecting {
		d.detail("The student's list stays on file.")
		if d.round.Phase(d.clock.Now) != selection.PhaseClosed {
			d.dropDeparted(*facts.Records[selection.StudentID(student.ID)])
		}
	}
	d.Question = selection.Textf("Take back the seat of %s with %s?", student.Label(), move.From.Label())
	d.Done = selection.Textf("Took back the seat of %s with %s.", student.Label(), move.From.Label())
	return nil
}

// SetCapacity changes a teacher's seats, but never to fewer than they hold.
type SetCapacity struct {
	Teacher  selection.TeacherID
	Capacity int
	Reason   string
}

func (s SetCapacity) plan(d *draft) error {
	if s.Capacity < 0 || s.Capacity > selection.MaxCapacity {
		return selection.Refusef("a capacity is a whole number from 0 to %d", selection.MaxCapacity)
	}
	teacher, err := d.present(selection.RoleTeacher, string(s.Teacher))
	if err != nil {
		return err
	}
	facts, err := d.except(selection.SetCapacity, s.Reason, query.Person{}, teacher, s.Capacity)
	if err != nil {
		return err
	}
	before := facts.Teachers[selection.TeacherID(teacher.ID)]
	d.detail("Seats held: %d. Free: %d.", facts.Held.Of(before.ID), s.Capacity-facts.Held.Of(before.ID))
	d.Question = selection.Textf("Change the capacity of %s from %d to %d?", teacher.Label(), before.Capacity, s.Capacity)
	d.Done = selection.Textf("Changed the capacity of %s from %d to %d.", teacher.Label(), before.Capacity, s.Capacity)
	return nil
}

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
	facts, err := d.except(selection.RemoveStudent, reason, who, query.Person{}, 0)
	if err != nil {
		return err
	}
	if facts.Records[selection.StudentID(who.ID)].State.HoldsSeat() {
		d.detail("The seat with %s is given back.", d.Moves[0].From.Label())
	}
	student, _, err := d.snap.Student(selection.StudentID(who.ID))
	student.Removed = true
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.UpdateStudents([]selection.Student{student}) })
	return err
}

func (d *draft) removeTeacher(who query.Person, reason string) error {
	if _, err := d.except(selection.RemoveTeacher, reason, query.Person{}, who, 0); err != nil {
		return err
	}
	people, err := query.LoadEnrolled(d.snap)
	if err != nil {
		return err
	}
	switch affected := d.depart(people, selection.Choice{Teacher: selection.TeacherID(who.ID)}); {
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

// except adds an exception about a student, a teacher or both, once the rules have allowed it.
// It returns the facts that they judged it on.
func (d *draft) except(action selection.Action, reason string, student, teacher query.Person, capacity int) (selection.Facts, error) {
	reason, err := selection.CheckReason(reason)
	if err != nil {
		return selection.Facts{}, err
	}
	cmd := d.command(action, reason)
	cmd.Teacher, cmd.Capacity = selection.TeacherID(teacher.ID), capacity
	if student.ID != "" {
		cmd.Students = []selection.StudentID{selection.StudentID(student.ID)}
	}
	decision, facts, err := d.snap.Try(cmd)
	if err != nil {
		return facts, err
	}
	if decision.Code != selection.OK {
		return facts, &ruledOutError{explainRuling(decision.Code, student, teacher, facts.Held.Of(cmd.Teacher)), cmd}
	}
	for _, after := range decision.Records {
		move := Move{Student: student, To: teacher, State: after.State, Rank: after.Rank(after.Choice())}
		from, known, err := d.snap.Teacher(facts.Records[after.Student].Teacher) // the facts have no names
		if err != nil {
			return facts, err
		} else if known {
			move.From = query.TeacherPerson(from)
		}
		d.Moves = append(d.Moves, move)
	}
	return facts, nil
}

func explainRuling(code selection.Code, student, teacher query.Person, held int) error {
	switch code {
	case selection.Full:
		return selection.Refusef("%s has no seat left, with %s: raise the capacity or unassign someone first", teacher.Label(), query.StudentCount(held))
	case selection.SeatsHeld:
		return selection.Refusef("%s holds %s, and nobody is evicted: assign them elsewhere or unassign them first", teacher.Label(), query.StudentCount(held))
	case selection.AlreadyConfirmed:
		return selection.Refusef("%s is confirmed with %s already", student.Label(), teacher.Label())
	case selection.NotHeld:
		return selection.Refusef("%s holds no seat", student.Label())
	}
	return selection.Refusef("%s Run %s to check the data", code.Message(), selection.NextAudit)
}

// present finds someone who has not been removed.
func (d *draft) present(role selection.Role, id string) (query.Person, error) {
	who, removed, err := query.FindPerson(d.snap, role, id)
	if err == nil && removed {
		err = selection.Refusef("%s was removed from the cohort", who.Label())
	}
	return who, err
}
