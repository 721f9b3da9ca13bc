package office

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// PublishRound ends the round: it confirms whoever holds a seat, returns whoever still has only
// a list to the start, and lets students see the results. It needs a clean audit.
type PublishRound struct{}

func (PublishRound) plan(d *draft) error {
	if err := d.seal(); err != nil {
		return err
	}
	if err := d.requireCleanAudit(); err != nil {
		return err
	}
	people, err := query.LoadEnrolled(d.snap)
	if err != nil {
		return err
	}
	d.foresee(people, d.sweep(people, selection.Publish, "", func(r selection.Record) bool {
		return r.State == selection.Selected || r.State == selection.Selecting
	}))
	confirmed, seated := 0, 0
	for _, move := range d.Moves {
		if move.State == selection.Confirmed {
			confirmed++
		}
	}
	for id := range people.Teachers {
		seated += people.Held.Of(id)
	}
	open := people.Vacancies(d.round)
	if confirmed > 0 {
		d.detail("Confirmed without the teacher's answer: %s.", query.StudentCount(confirmed))
	}
	if lapsed := len(d.Moves) - confirmed; lapsed > 0 {
		d.detail("Lists that end without a seat: %d.", lapsed)
	}
	d.detail("With a teacher: %s. Without: %s.", query.StudentCount(seated), query.StudentCount(len(open.Students)))
	if len(open.Students) > 0 && open.Seats() > 0 {
		d.warn("students are left without a teacher with %s free; %s seats them before publishing, and %s or another round after", query.SeatCount(open.Seats()), selection.NextPlaceAndFill, selection.NextAssign)
	}
	d.take(selection.StepPublish)
	d.note(selection.PublishRound)
	d.Question = selection.Textf("Publish the round %q, with %s placed? This cannot be undone.", d.round.Name, query.StudentCount(seated))
	d.Done = selection.Textf("Published the round %q.", d.round.Name)
	return nil
}

// CancelRound undoes an unpublished round's seats, lists and rejections. Its history stays, and so do the
// office's assignments, which were not the round's doing.
type CancelRound struct{ Reason string }

func (c CancelRound) plan(d *draft) error {
	if err := d.needRunning(); err != nil {
		return err
	}
	reason, err := selection.CheckReason(c.Reason)
	if err != nil {
		return err
	}
	people, err := query.LoadEnrolled(d.snap)
	if err != nil {
		return err
	}
	seats, assigned := 0, 0
	d.foresee(people, d.sweep(people, selection.Cancel, reason, func(r selection.Record) bool {
		switch {
		case r.Round != d.round.ID || r.State == selection.Init:
			return false
		case r.Source == selection.FromOffice:
			assigned++
			return false
		case r.State.HoldsSeat():
			seats++
		}
		return true
	}))
	d.detail("Seats given back: %d. Lists dropped: %d.", seats, len(d.Moves)-seats)
	if lifted := d.liftRejections(people); lifted > 0 {
		d.detail("This round's rejections are lifted: %d.", lifted)
	}
	d.detail("Earlier rounds' seats and rejections, and the history, stay.")
	if assigned > 0 {
		d.warn("the office's assignments of %s stay; %s undoes one", query.StudentCount(assigned), selection.NextUnassign)
	}
	if d.whoeverChose = d.round.Phase(d.clock.Now) == selection.PhaseOpen; d.whoeverChose {
		d.detail("What students choose up to the moment of cancelling is undone too.")
	}
	d.take(selection.StepCancel)
	d.note(selection.CancelRound).Reason = reason
	d.Question = selection.Textf("Cancel the round %q? This cannot be undone.", d.round.Name)
	d.Done = selection.Textf("Cancelled the round %q.", d.round.Name)
	return nil
}

// liftRejections lifts those made in the round, and counts them.
func (d *draft) liftRejections(people query.Enrolled) (lifted int) {
	for _, id := range people.StudentIDs() {
		for _, rejection := range people.Records[id].RejectedBy {
			if rejection.Round == d.round.ID {
				d.commandOn(rejection.Choice, selection.Lift, id).Facts.Cause = selection.CauseCancelled
				lifted++
			}
		}
	}
	return lifted
}
