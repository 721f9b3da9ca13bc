package office

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// exception is one command of the office, with the names of those whom it is about.
type exception struct {
	action      selection.Action
	reason      string
	students    []query.Person
	teacher     query.Person
	topic       query.TopicName
	studentType string
	capacity    int
	addSeat     bool
}

// except adds an exception to the draft, once the rules have allowed it. It returns their
// decision, and the facts that they judged it on.
func (d *draft) except(e exception) (decision selection.Decision, facts selection.Facts, err error) {
	reason, err := selection.CheckReason(e.reason)
	if err != nil {
		return decision, facts, err
	}
	cmd := d.command(e.action, reason)
	cmd.Teacher, cmd.Topic, cmd.Type = selection.TeacherID(e.teacher.ID), e.topic.ID, e.studentType
	cmd.Capacity, cmd.AddSeat = e.capacity, e.addSeat
	for _, student := range e.students {
		cmd.Students = append(cmd.Students, selection.StudentID(student.ID))
	}
	if decision, facts, err = d.snap.Try(cmd); err != nil {
		return decision, facts, err
	}
	if decision.Code != selection.OK {
		return decision, facts, &ruledOutError{d.explain(e, cmd, decision, facts), cmd}
	}
	for i, after := range decision.Records {
		move := Move{Student: e.students[i], State: after.State, Rank: after.Rank(after.Choice())}
		if move.From, move.FromTopic, err = query.NameChoice(d.snap, facts.Records[after.Student].Choice()); err != nil {
			return decision, facts, err
		}
		if move.To, move.Topic, err = query.NameChoice(d.snap, after.Choice()); err != nil {
			return decision, facts, err
		}
		d.Moves = append(d.Moves, move)
	}
	return decision, facts, nil
}

// explain words the rules' refusal of an exception.
func (d *draft) explain(e exception, cmd *selection.Command, decision selection.Decision, facts selection.Facts) error {
	turn, student := max(slices.Index(cmd.Students, decision.Student), 0), ""
	if len(e.students) > 0 {
		student = e.students[turn].Label()
	}
	switch code, why, held := decision.Code, decision.Why, query.StudentCount(facts.Held[cmd.LimitID()]); {
	case code == selection.Full && e.action == selection.Swap:
		teacher, topic, err := query.NameChoice(d.snap, facts.Records[cmd.Students[1-turn]].Choice())
		if err != nil {
			return err
		}
		return selection.Refusef("%s is %d, which leaves no seat for %s: raise it first with %s",
			limitName(why.Limit, teacher, topic, why.Type), why.Most, student, selection.NextLimits(teacher.ID))
	case code == selection.Full:
		return selection.Refusef("%s has no seat left for this student, since %s is %d: add one with %s, or unassign someone first",
			e.teacher.Label(), limitName(why.Limit, e.teacher, e.topic, why.Type), why.Most, selection.NextAddSeat)
	case code == selection.SeatsHeld && cmd.LimitID().Kind() != selection.TeacherLimit:
		return selection.Refusef("%s counts %s, and nobody is evicted: assign them elsewhere or unassign them first",
			limitName(cmd.LimitID().Kind(), e.teacher, e.topic, e.studentType), held)
	case code == selection.SeatsHeld:
		return selection.Refusef("%s holds %s, and nobody is evicted: assign them elsewhere or unassign them first", e.teacher.Label(), held)
	case code == selection.AlreadyConfirmed:
		return selection.Refusef("%s is confirmed with %s already", student, e.teacher.Label())
	case code == selection.AlreadySelected:
		return selection.Refusef("%s and %s have the same teacher and topic, so a swap would change nothing", e.students[0].Label(), e.students[1].Label())
	case code == selection.NotHeld && e.action == selection.Allow:
		return selection.Refusef("%s has not rejected %s, so there is nothing to lift", e.teacher.Label(), student)
	case code == selection.NotHeld:
		return selection.Refusef("%s holds no seat", student)
	}
	return selection.Refusef("%s Run %s to check the data", decision.Code.Message(), selection.NextAudit)
}

// present finds someone who has not been removed.
func (d *draft) present(role selection.Role, id string) (query.Person, error) {
	who, removed, err := query.FindPerson(d.snap, role, id)
	if err == nil && removed {
		err = selection.Refusef("%s was removed from the cohort; %s brings them back", who.Label(), selection.NextRestore(who.Role, who.ID))
	}
	return who, err
}

func (d *draft) presentStudents(ids ...selection.StudentID) (students []query.Person, err error) {
	students = make([]query.Person, len(ids))
	for i, id := range ids {
		if students[i], err = d.present(selection.RoleStudent, string(id)); err != nil {
			return nil, err
		}
	}
	return students, nil
}
