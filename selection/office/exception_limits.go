package office

import (
	"cmp"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// SetCapacity changes a teacher's seats, or those of one of their topics or quotas, but never to fewer than are held.
type SetCapacity struct {
	Teacher  selection.TeacherID
	Topic    selection.TopicID
	Type     string // of the students whom a quota is for; one that the teacher lacks is added
	Capacity int
	Reason   string
}

func (s SetCapacity) plan(d *draft) (err error) {
	e := exception{action: selection.SetCapacity, reason: s.Reason, capacity: s.Capacity}
	if s.Capacity < 0 || s.Capacity > selection.MaxCapacity {
		return selection.Refusef("a capacity is a whole number from 0 to %d", selection.MaxCapacity)
	}
	if s.Topic != "" && s.Type != "" {
		return selection.Refusef("name a topic or a type of student, not both")
	}
	if e.teacher, err = d.present(selection.RoleTeacher, string(s.Teacher)); err != nil {
		return err
	}
	if e.topic, err = d.offeredTopic(e.teacher, s.Topic); err != nil {
		return err
	}
	if e.studentType, err = d.knownType(s.Type); err != nil {
		return err
	}
	_, facts, err := d.except(e)
	if err != nil {
		return err
	}
	id := d.commands[0].LimitID()
	teacher, name := facts.Teachers[id.Teacher], limitName(id.Kind(), e.teacher, e.topic, e.studentType)
	d.detail("Seats held: %d. Free: %d.", facts.Held[id], s.Capacity-facts.Held[id])
	if id.Kind() != selection.TeacherLimit && s.Capacity > teacher.Capacity {
		d.warn("%s still takes at most %s in all", e.teacher.Label(), query.StudentCount(teacher.Capacity))
	}
	for _, before := range teacher.Limits(facts.Topics[id.Topic], e.studentType) {
		if before.LimitID == id {
			d.Question = selection.Textf("Change %s from %d to %d? ## a limit", name, before.Capacity, s.Capacity)
			d.Done = selection.Textf("Changed %s from %d to %d. ## a limit", name, before.Capacity, s.Capacity)
			return nil
		}
	}
	d.Question = selection.Textf("Set %s to %d? ## a limit", name, s.Capacity)
	d.Done = selection.Textf("Set %s to %d. ## a limit", name, s.Capacity)
	return nil
}

// knownType spells a type as the rosters do. It refuses one that they lack, since a mistyped quota would bind nobody.
func (d *draft) knownType(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	types, err := query.LoadTypes(d.snap)
	if err != nil {
		return "", err
	}
	for _, name := range types {
		if selection.TypeKey(name) == selection.TypeKey(typed) {
			return name, nil
		}
	}
	return "", selection.Refusef("no student or quota has the type %q; the rosters' types are: %s", typed, cmp.Or(strings.Join(types, ", "), "–"))
}

// limitName words one of the limits on a seat.
func limitName(kind selection.LimitKind, teacher query.Person, topic query.TopicName, studentType string) selection.Text {
	switch kind {
	case selection.TopicLimit:
		return selection.Textf("the capacity of the topic %s", topic.Label())
	case selection.QuotaLimit:
		return selection.Textf("the quota of %s for %s", teacher.Label(), studentType)
	default:
		return selection.Textf("the capacity of %s", teacher.Label())
	}
}
