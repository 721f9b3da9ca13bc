package office

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// AdvanceRound is a ranked round's next pass: it strikes the current choice of everyone who is
// still waiting.
type AdvanceRound struct{}

func (AdvanceRound) plan(d *draft) error {
	if d.round.Running() && d.round.Mode != selection.Ranked {
		return selection.Refusef("only a ranked round has lists to advance, and %q is a rush round", d.round.Name)
	}
	if err := d.seal(); err != nil {
		return err
	}
	people, err := query.LoadEnrolled(d.snap)
	if err != nil {
		return err
	}
	d.foresee(people, d.sweep(people, selection.Advance, "", func(r selection.Record) bool {
		return r.State == selection.Selecting && r.Teacher != ""
	}))
	if len(d.Moves) == 0 {
		return selection.Refusef("nobody is waiting with a teacher: go on with %s or %s", selection.NextPlace, selection.NextPublish)
	}
	ranOut, passedOver := 0, 0
	for _, move := range d.Moves {
		if move.To.ID == "" {
			ranOut++
		}
		if people.Free(people.Teachers[selection.TeacherID(move.From.ID)]) > 0 {
			passedOver++
		}
	}
	d.detail("On to the next choice: %s. At the end of the list, and left to placement: %s.", query.StudentCount(len(d.Moves)-ranOut), query.StudentCount(ranOut))
	if passedOver > 0 {
		d.warn("passing over teachers who still have seats and have not answered, for %s", query.StudentCount(passedOver))
	}
	d.note(selection.AdvanceRound)
	d.Question = selection.Textf("Strike the current choice of %s?", query.StudentCount(len(d.Moves)))
	d.Done = selection.Textf("Struck the current choice of %s.", query.StudentCount(len(d.Moves)))
	return nil
}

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
		seated += people.Held[id]
	}
	open := people.Vacancies()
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

// CancelRound undoes an unpublished round's seats and lists. Its history stays, and so do the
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
	d.detail("Earlier rounds' seats, teachers' rejections and the history stay.")
	if assigned > 0 {
		d.warn("the office's assignments of %s stay; %s undoes one", query.StudentCount(assigned), selection.NextUnassign)
	}
	d.take(selection.StepCancel)
	d.note(selection.CancelRound).Reason = reason
	d.Question = selection.Textf("Cancel the round %q? This cannot be undone.", d.round.Name)
	d.Done = selection.Textf("Cancelled the round %q.", d.round.Name)
	return nil
}
