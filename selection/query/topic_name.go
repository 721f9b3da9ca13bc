package query

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// TopicName names a topic to a reader. It is zero for a seat without one.
type TopicName struct {
	ID    selection.TopicID `json:"id"`
	Title string            `json:"title"`
}

// Label is the title with the ID, which tells apart topics of one title.
func (t TopicName) Label() string { return Person{ID: string(t.ID), Name: t.Title}.Label() }

// Topic names a topic, or none for an empty ID.
func (e Enrolled) Topic(id selection.TopicID) TopicName { return TopicName{id, e.Topics[id].Title} }

// Under names a teacher, and the topic if there is one.
func (t TopicName) Under(teacher Person) string {
	if t.ID == "" {
		return teacher.Label()
	}
	return teacher.Label() + " · " + t.Label()
}

// NameChoice reads the names of a choice's teacher and topic. Either is zero if there is none.
func NameChoice(snap *store.Snapshot, choice selection.Choice) (who Person, name TopicName, err error) {
	teacher, known, err := snap.Teacher(choice.Teacher)
	if err != nil || !known {
		return who, name, err
	}
	topic, _, err := snap.Topic(choice.Topic)
	return TeacherPerson(teacher), TopicName{choice.Topic, topic.Title}, err
}
