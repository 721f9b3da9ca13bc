package office

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// draft is a step being planned.
type draft struct {
	Plan
	snap  *store.Snapshot
	audit Audit
	actor selection.Actor
	clock query.Clock
	round selection.Round // as the step leaves it
	// whoeverChose is set where the office agrees to the step for all whom it finds, and not for those previewed.
	whoeverChose bool

	commands []*selection.Command
	// writes are the step's changes to anything but seats and the current round. They run first.
	writes []func(*store.Tx) error
}

func (o *Office) draft(snap *store.Snapshot, step Step) (d *draft, err error) {
	d = &draft{snap: snap, audit: o.audit, actor: o.actor, round: snap.Cohort.Round, Plan: Plan{Moves: []Move{}}}
	// Stored times are whole microseconds, and must compare the same before and after storing.
	if d.clock, err = query.NewClock(o.now().Truncate(time.Microsecond), snap.Cohort.Zone); err != nil {
		return d, err
	}
	if err := step.plan(d); err != nil {
		return d, err
	}
	d.Round = query.ViewRound(d.round, d.clock)
	moves := d.Moves
	if d.whoeverChose {
		moves = nil
	}
	d.Stamp, err = query.StampOf(snap.Cohort, struct {
		Step      Step
		Question  selection.Text
		Moves     []Move
		Proposals []selection.Proposal
	}{step, d.Question, moves, d.Proposals})
	return d, err
}

func (d *draft) write(tx *store.Tx) error {
	for _, write := range d.writes {
		if err := write(tx); err != nil {
			return err
		}
	}
	if d.round != tx.Cohort.Round {
		if err := tx.SaveRound(d.round); err != nil {
			return err
		}
	}
	return tx.Require(d.commands...)
}

// command adds a command of the office to the draft.
func (d *draft) command(action selection.Action, reason string, students ...selection.StudentID) *selection.Command {
	cmd := &selection.Command{Action: action, Actor: d.actor, At: d.clock.Now, Students: students, Reason: reason}
	d.commands = append(d.commands, cmd)
	return cmd
}

// sweep gives one command to each student whom affects picks, and returns those commands.
func (d *draft) sweep(people query.Enrolled, action selection.Action, reason string, affects func(selection.Record) bool) []*selection.Command {
	first := len(d.commands)
	for _, id := range people.StudentIDs() {
		if affects(people.Records[id]) {
			d.command(action, reason, id)
		}
	}
	return d.commands[first:]
}

// foresee lists as moves what the rules will make of commands that are each about one student.
func (d *draft) foresee(people query.Enrolled, commands []*selection.Command) {
	facts := selection.Facts{Round: d.round, Records: map[selection.StudentID]*selection.Record{}}
	for _, cmd := range commands {
		before := people.Records[cmd.Students[0]]
		clear(facts.Records)
		facts.Records[before.Student] = &before
		for _, after := range selection.Decide(&facts, cmd, cmd.At).Records {
			d.Moves = append(d.Moves, moveOf(people, before, after))
		}
	}
}

// note puts a step of the round on record.
func (d *draft) note(action selection.Action) *selection.Command { return d.command(action, "") }

func (d *draft) detail(phrase selection.Phrase, args ...any) {
	d.Details = append(d.Details, selection.Textf(phrase, args...))
}

func (d *draft) warn(phrase selection.Phrase, args ...any) {
	d.Warnings = append(d.Warnings, selection.Textf(phrase, args...))
}
