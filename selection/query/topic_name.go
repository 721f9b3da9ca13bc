package query

import "github.com/duoselect/duoselect/selection"

// TopicName names a topic to a reader. It is zero for a seat without one.
type TopicName struct {
	ID    selection.TopicID `json:"id"`
	Title string            `json:"title"`
}

// Label is the title with the ID, which tells apart topics of one title.
func (t TopicName) Label() string { return Person{ID: string(t.ID), Name: t.Title}.Label() }

// Topic names a topic, or none for an empty ID.
func (e Enrolled) Topic(id selection.TopicID) TopicName { return TopicName{id, e.Topics[id].Title} }
