package office

import (
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// Assign gives a student a confirmed seat with a teacher, in place of any that they hold. It
// overrides majors, types and rejections, and passes no limit.
type Assign struct {
	Student selection.StudentID
	Teacher selection.TeacherID
	Topic   selection.TopicID // one of that teacher's, or empty
	AddSeat bool              // raise the limits that have no room
	Reason  string
}

func (a Assign) plan(d *draft) (err error) {
	e := exception{action: selection.Assign, reason: a.Reason, addSeat: a.AddSeat}
	if e.students, err = d.presentStudents(a.Student); err != nil {
		return err
	}
	if e.teacher, err = d.present(selection.RoleTeacher, string(a.Teacher)); err != nil {
		return err
	}
	if e.topic, err = d.offeredTopic(e.teacher, a.Topic); err != nil {
		return err
	}
	decision, facts, err := d.except(e)
	if err != nil {
		return err
	}
	move, after := d.Moves[0], decision.Records[0]
	before := facts.Records[after.Student]
	// A seat from an earlier round by topic may still move to another topic.
	if e.topic.ID != "" && d.round.Running() && !d.round.ByTopic && before.Topic == "" {
		return selection.Refusef("the round %q is by teacher, so a seat in it has no topic: leave out the topic %s", d.round.Name, e.topic.Label())
	}
	if before.State.HoldsSeat() && before.Choice() != after.Choice() {
		d.detail("The seat with %s is given back.", move.Origin())
	}
	if d.round.ByTopic && after.Topic == "" {
		d.warn("students choose topics, and this seat has none; %s names one", selection.NextTopic)
	}
	d.warnOfOverrides(move, after, facts)
	d.Question = selection.Textf("Assign %s to %s?", move.Student.Label(), move.Destination())
	d.Done = selection.Textf("Assigned %s to %s.", move.Student.Label(), move.Destination())
	for _, limit := range decision.Raised {
		d.detail("A seat is added: %s becomes %d.", limitName(limit.Kind(), move.To, move.Topic, after.Type), limit.Capacity)
		d.Question = selection.Textf("Add a seat, and assign %s to %s?", move.Student.Label(), move.Destination())
	}
	return nil
}

// warnOfOverrides names each rule that would have kept a student from the seat that the office gives them.
func (d *draft) warnOfOverrides(move Move, after selection.Record, facts selection.Facts) {
	if teacher := facts.Teachers[after.Teacher]; teacher != nil && !teacher.Takes(after.Major) {
		d.warn("%s does not take the major %q", move.To.Label(), after.Major)
	}
	if topic := facts.Topics[after.Topic]; topic != nil {
		if !topic.TakesMajor(after.Major) {
			d.warn("the topic %s is not open to the major %q", move.Topic.Label(), after.Major)
		}
		if !topic.TakesType(after.Type) {
			d.warn("the topic %s is not open to students of the type %q", move.Topic.Label(), after.Type)
		}
	}
	if after.RejectedBy.Bar(after.Choice()) {
		d.warn("%s has rejected this student, %s", move.To.Label(), move.Student.Label())
	}
}

// Swap gives each of two students the other's seat, confirmed. No seat is free in between.
type Swap struct {
	Student, Other selection.StudentID
	Reason         string
}

func (s Swap) plan(d *draft) error {
	students, err := d.presentStudents(s.Student, s.Other)
	if err != nil {
		return err
	}
	first, second := students[0].Label(), students[1].Label()
	if students[0] == students[1] {
		return selection.Refusef("a swap needs two students, and both of these are %s", first)
	}
	decision, facts, err := d.except(exception{action: selection.Swap, reason: s.Reason, students: students})
	if err != nil {
		return err
	}
	for i, move := range d.Moves {
		d.detail("%s moves from %s to %s.", move.Student.Label(), move.Origin(), move.Destination())
		d.warnOfOverrides(move, decision.Records[i], facts)
	}
	d.Question = selection.Textf("Swap the seats of %s and %s?", first, second)
	d.Done = selection.Textf("Swapped the seats of %s and %s.", first, second)
	return nil
}

// Unassign takes a student's seat back, confirmed or not.
type Unassign struct {
	Student selection.StudentID
	Bar     bool // also record the teacher's rejection
	Reason  string
}

func (u Unassign) plan(d *draft) error {
	students, err := d.presentStudents(u.Student)
	if err != nil {
		return err
	}
	decision, facts, err := d.except(exception{action: selection.Unassign, reason: u.Reason, students: students})
	if err != nil {
		return err
	}
	move, record := &d.Moves[0], *facts.Records[decision.Records[0].Student]
	d.Question = selection.Textf("Take back the seat of %s with %s?", move.Student.Label(), move.Origin())
	d.Done = selection.Textf("Took back the seat of %s with %s.", move.Student.Label(), move.Origin())
	if u.Bar {
		d.barFirst(record.Student, record.Teacher)
		d.detail("%s is on record as declining the student, so that no choice or placement pairs them again; %s lifts that.", move.From.Label(), selection.NextAllow)
		if move.To == move.From {
			move.To, move.Topic, move.Rank = query.Person{}, query.TopicName{}, 0
		}
	}
	if move.State == selection.Selecting {
		d.detail("The student's list stays on file.")
		if d.round.Phase(d.clock.Now) != selection.PhaseClosed {
			d.dropDeparted(record)
		} else {
			d.tellPass(*move)
		}
	}
	return nil
}

// barFirst records a rejection ahead of the draft's one command, which must not send the student back to that teacher.
func (d *draft) barFirst(student selection.StudentID, teacher selection.TeacherID) {
	d.command(selection.Bar, d.commands[0].Reason, student).Teacher = teacher
	d.commands[0], d.commands[1] = d.commands[1], d.commands[0]
}

// tellPass says where a student with a list stands in the present pass.
func (d *draft) tellPass(move Move) {
	if move.To.ID == "" {
		d.detail("The student waits for the next pass, or for a placement.")
	} else {
		d.detail("In pass %d, the student waits for the answer of %s.", d.round.Pass(), move.Destination())
	}
}

// Allow lifts all of one teacher's rejections of a student.
type Allow struct {
	Student selection.StudentID
	Teacher selection.TeacherID
	Reason  string
}

func (a Allow) plan(d *draft) (err error) {
	e := exception{action: selection.Allow, reason: a.Reason}
	if e.students, err = d.presentStudents(a.Student); err != nil {
		return err
	}
	if e.teacher, err = d.present(selection.RoleTeacher, string(a.Teacher)); err != nil {
		return err
	}
	if _, _, err = d.except(e); err != nil {
		return err
	}
	if move := d.Moves[0]; move.To == move.From {
		d.Moves = d.Moves[:0]
	} else {
		d.tellPass(move)
	}
	d.Question = selection.Textf("Let %s ask %s again?", e.students[0].Label(), e.teacher.Label())
	d.Done = selection.Textf("%s may ask %s again.", e.students[0].Label(), e.teacher.Label())
	return nil
}

// offeredTopic finds an approved topic of the teacher. An empty ID gives none.
func (d *draft) offeredTopic(teacher query.Person, id selection.TopicID) (name query.TopicName, err error) {
	if id = selection.TopicID(strings.TrimSpace(string(id))); id == "" {
		return name, nil
	}
	topics, err := d.snap.TopicsOf(selection.TeacherID(teacher.ID))
	if err != nil {
		return name, err
	}
	known := selection.Spellings{}
	for _, topic := range topics {
		known.Add(string(topic.ID))
	}
	stored, _ := known.Find(string(id))
	for _, topic := range topics {
		if string(topic.ID) != stored {
			continue
		}
		if name = (query.TopicName{ID: topic.ID, Title: topic.Title}); topic.Status != selection.TopicApproved {
			err = selection.Refusef("the topic %s is not approved, so it has no seats to give", name.Label())
		}
		return name, err
	}
	return name, selection.Refusef("%s has no topic with the ID %q; give the ID of one of their own topics, not the title", teacher.Label(), id)
}
