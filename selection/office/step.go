package office

import (
	"context"
	"errors"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// A Step is one thing that the office does to the round or to a person, such as CloseRound or Assign.
type Step interface {
	// plan reads, and leaves on the draft what is to be shown and written.
	plan(*draft) error
}

// Plan is what a step will do, or did.
type Plan struct {
	// Question asks whether to go on, and Done says that it was done.
	Question, Done selection.Text `json:"-"`
	// Details and Warnings read the same before and after.
	Details, Warnings []selection.Text `json:"-"`

	Round     *query.RoundView `json:"round"` // once the step is done; nil before the first round
	Moves     []Move           `json:"moves"`
	Placement *Placement       `json:"placement,omitempty"`
	// Proposals are those that a review answers.
	Proposals []selection.Proposal `json:"proposals,omitempty"`
	Stamp     query.Stamp          `json:"stamp"`
}

// Move is what a step does to one student.
type Move struct {
	Student query.Person `json:"student"`
	// From and To are the teachers whom the student is with, or waits with, before and after.
	From query.Person `json:"from,omitzero"`
	To   query.Person `json:"to,omitzero"`
	// FromTopic and Topic are those of From and To, in a round by topic.
	FromTopic query.TopicName `json:"from_topic,omitzero"`
	Topic     query.TopicName `json:"topic,omitzero"`
	State     selection.State `json:"state"` // after
	// Rank is the place of To on the student's list, or 0.
	Rank int `json:"rank,omitempty"`
}

// Preview says what Do would do. It takes no lock.
func (o *Office) Preview(ctx context.Context, step Step) (plan Plan, err error) {
	err = o.store.View(ctx, func(snap *store.Snapshot) error {
		d, err := o.draft(snap, step)
		plan = d.Plan
		return err
	})
	return plan, err
}

// Do takes a step in one transaction. Given a preview's stamp, it does exactly what the preview
// showed, or else nothing.
func (o *Office) Do(ctx context.Context, step Step, previewed query.Stamp) (plan Plan, err error) {
	var refusal error
	err = o.store.Update(ctx, func(tx *store.Tx) error {
		d, err := o.draft(tx.Snapshot, step)
		plan, refusal = d.Plan, nil
		if refused, ok := errors.AsType[*ruledOutError](err); ok {
			refusal, tx.Refused = err, true
			_, err = tx.Apply(refused.command) // the journal keeps refusals too
			return err
		}
		if err != nil {
			return err
		}
		if err := previewed.Check(d.Stamp); err != nil {
			return err
		}
		return d.write(tx)
	})
	if err != nil {
		return plan, err
	}
	return plan, refusal
}

// ruledOutError is the rules' refusal of a command.
type ruledOutError struct {
	error
	command *selection.Command
}

func (e *ruledOutError) Unwrap() error { return e.error }

// Destination names the teacher whom the student ends with, and the topic if there is one.
func (m Move) Destination() string { return m.Topic.Under(m.To) }

// Origin names the teacher whom the student was with, and the topic if there was one.
func (m Move) Origin() string { return m.FromTopic.Under(m.From) }

func moveOf(people query.Enrolled, before, after selection.Record) Move {
	return Move{
		Student: people.Student(before.Student), From: people.Teacher(before.Teacher), To: people.Teacher(after.Teacher),
		FromTopic: people.Topic(before.Topic), Topic: people.Topic(after.Topic), State: after.State, Rank: after.Rank(after.Choice()),
	}
}
