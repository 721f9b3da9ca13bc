package office

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// AdvanceRound begins a ranked round's next pass: everyone without a seat moves on by one choice.
type AdvanceRound struct{}

func (AdvanceRound) plan(d *draft) error {
	if d.round.Running() && d.round.Mode != selection.Ranked {
		return selection.Refusef("only a ranked round has lists to advance, and %q is not one", d.round.Name)
	}
	if err := d.seal(); err != nil {
		return err
	}
	people, err := query.LoadEnrolled(d.snap)
	if err != nil {
		return err
	}
	ending := d.round
	d.take(selection.StepAdvance)
	tally := tallyPass(people, ending, d.round)
	if tally.unanswered+tally.waiting+tally.sittingOut == 0 {
		return selection.Refusef("nobody is waiting with a teacher: go on with %s or %s", selection.NextPlace, selection.NextPublish)
	}
	d.foresee(people, d.sweep(people, selection.Advance, "", func(r selection.Record) bool {
		return r.State == selection.Selecting && d.round.WaitsWith(r) != r.Choice()
	}))
	d.detail("On to the next choice: %s. At the end of the list, and left to placement: %s.", query.StudentCount(tally.waiting), query.StudentCount(tally.ranOut))
	if tally.sittingOut > 0 {
		d.detail("Sitting this pass out, with a later choice to come: %s.", query.StudentCount(tally.sittingOut))
	}
	if tally.passedOver > 0 {
		d.warn("passing over teachers who still have seats and have not answered, for %s", query.StudentCount(tally.passedOver))
	}
	d.note(selection.AdvanceRound).Facts.Pass = d.round.Pass()
	d.Question = selection.Textf("Begin pass %d, and move %s on by one choice?", d.round.Pass(), query.StudentCount(len(d.Moves)))
	d.Done = selection.Textf("Began pass %d, and moved %s on by one choice.", d.round.Pass(), query.StudentCount(len(d.Moves)))
	return nil
}

// passTally counts the students with a list and no seat, as one pass ends and the next begins.
type passTally struct {
	// unanswered waited in the pass that ends, and passedOver are those of them for whom there was a seat.
	unanswered, passedOver int
	// In the next pass, each waits with a teacher, sits it out, or has no choice left.
	waiting, sittingOut, ranOut int
}

func tallyPass(people query.Enrolled, ending, next selection.Round) (t passTally) {
	for _, r := range people.Records {
		if r.State != selection.Selecting {
			continue
		}
		if r.Teacher != "" && !ending.Early(r) {
			if t.unanswered++; people.HasRoom(selection.Seat{Choice: r.Choice(), Type: r.Type}) {
				t.passedOver++
			}
		}
		switch {
		case !next.WaitsWith(r).IsZero() && !next.Early(r):
			t.waiting++
		case len(r.Choices) > next.Pass():
			t.sittingOut++
		default:
			t.ranOut++
		}
	}
	return t
}
