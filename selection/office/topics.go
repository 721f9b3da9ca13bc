package office

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// WithdrawTopic takes a topic that nobody holds off the list, with any proposal for it.
type WithdrawTopic struct {
	Topic  selection.TopicID
	Reason string
	// Owner is set where a teacher asks, who gives no reason and may name only a topic of their own.
	Owner selection.TeacherID
}

func (step WithdrawTopic) plan(d *draft) error {
	topic, err := d.findTopic(step.Topic, step.Owner)
	if err == nil && step.Owner == "" {
		step.Reason, err = selection.CheckReason(step.Reason)
	}
	if err != nil {
		return err
	}
	name := query.TopicName{ID: topic.ID, Title: topic.Title}.Label()
	d.Question = selection.Textf("Withdraw the topic %s?", name)
	d.Done = selection.Textf("Withdrew the topic %s.", name)
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.DeleteProposals(topic.ID) })
	if topic.Status == selection.TopicWithdrawn {
		return nil
	}
	cmd := d.command(selection.WithdrawTopic, step.Reason)
	cmd.Teacher, cmd.Topic = topic.Teacher, topic.ID
	if err := d.tryOnTopic(cmd, name); err != nil {
		return err
	}
	affected, err := d.depart(topic.Choice())
	if affected > 0 {
		d.warn("%s asked for this topic, and can no longer have it", query.StudentCount(affected))
	}
	return err
}

// tryOnTopic asks the rules about a command on a topic's limit.
func (d *draft) tryOnTopic(cmd *selection.Command, name string) error {
	decision, facts, err := d.snap.Try(cmd)
	switch {
	case err != nil || decision.Code == selection.OK:
		return err
	case decision.Code == selection.SeatsHeld:
		held := query.StudentCount(facts.Held[cmd.LimitID()])
		return &ruledOutError{selection.Refusef("The topic %s is held by %s, and nobody is evicted. They must leave it first.", name, held), cmd}
	}
	return selection.Refusef("%s", decision.Code.Message())
}

func (d *draft) findTopic(id selection.TopicID, owner selection.TeacherID) (topic selection.Topic, err error) {
	ids, found := []selection.TopicID{id}, false
	if owner == "" { // a teacher's page sends the stored ID
		ids, err = d.storedTopicIDs(ids)
	}
	if err == nil && selection.ValidID(ids[0]) {
		topic, found, err = d.snap.Topic(ids[0])
	}
	switch {
	case err != nil:
		return topic, err
	case owner != "" && topic.Teacher != owner:
		return topic, NoOwnTopic(id)
	case !found:
		return topic, noTopic(id)
	}
	return topic, nil
}

// storedTopicIDs spells IDs as the cohort does, and leaves those that it lacks. Only an ID
// that is not typed as it is stored makes it read every topic.
func (d *draft) storedTopicIDs(typed []selection.TopicID) ([]selection.TopicID, error) {
	exact, err := d.snap.TopicsByID(selection.ValidIDs(typed))
	if err != nil || !slices.ContainsFunc(typed, func(id selection.TopicID) bool { return exact[id].ID == "" }) {
		return typed, err
	}
	topics, err := d.snap.TopicsInBrief()
	known := selection.Spellings{}
	for _, topic := range topics {
		known.Add(string(topic.ID))
	}
	ids := slices.Clone(typed)
	for i, id := range typed {
		if stored, found := known.Find(string(id)); found {
			ids[i] = selection.TopicID(stored)
		}
	}
	return ids, err
}

func noTopic(id selection.TopicID) error {
	return selection.Refusef("there is no topic %q; see %s", id, selection.NextListTopics)
}

// NoOwnTopic refuses a teacher who names a topic that is not theirs. It does not say whether there is one.
func NoOwnTopic(id selection.TopicID) error {
	return selection.Refusef("You have no topic %.64q.", id)
}
