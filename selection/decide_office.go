package selection

import "slices"

// assign overrides majors, types and rejections, but never a limit.
func (j judge) assign(r Record) (Record, Ruling) {
	if ruling := j.offered(j.cmd.Choice()); ruling.Code != OK {
		return r, ruling
	}
	choice := j.cmd.Choice()
	if r.State.HoldsSeat() && choice.Covers(r.Choice()) {
		choice = r.Choice() // naming only the teacher does not take the topic away
	}
	if r.State == Confirmed && r.Choice() == choice {
		return r, refused(AlreadyConfirmed)
	}
	return j.seatByOffice(r, choice)
}

func (j judge) seatByOffice(r Record, choice Choice) (Record, Ruling) {
	if r.State.HoldsSeat() && r.Round != j.Round.ID {
		r.Choices = nil // or an earlier round's list would pass for this one's
	}
	after, ruling := j.move(r, choice, FromOffice, overrule, ask, seat, confirm)
	// A seat that its student has been shown is no result of this round, and nor is the one that replaces it.
	if j.Round.showsSeatThroughSeal(r, j.now) && r.Round != j.Round.ID {
		after.Round = r.Round
	} else if j.Round.showsSeatThroughSeal(r, j.now) {
		after.Since = r.Since
	}
	return after, ruling
}

// swap gives each of two students the other's seat, as assign would.
func (j judge) swap(r Record) (Record, Ruling) {
	if len(j.cmd.Students) != 2 || j.cmd.Students[0] == j.cmd.Students[1] {
		return r, refused(BadRequest)
	}
	other, known := j.Records[j.cmd.Students[1-slices.Index(j.cmd.Students, r.Student)]]
	switch {
	case !r.State.HoldsSeat():
		return r, refused(NotHeld)
	case !known || !other.State.HoldsSeat():
		return r, granted // the refusal comes at the other's turn, and names them
	case other.Choice() == r.Choice():
		return r, refused(AlreadySelected)
	}
	return j.seatByOffice(r, other.Choice())
}

func (j judge) retype(r Record) (Record, Ruling) {
	r.Type = j.cmd.Types[r.Student]
	return r, granted
}

// unassign keeps on file a list from the running round, and puts its student back in the present pass.
func (j judge) unassign(r Record) (Record, Ruling) {
	if !r.State.HoldsSeat() {
		return r, refused(NotHeld)
	}
	if !j.Round.HidesResults() || r.Round != j.Round.ID || len(r.Choices) == 0 {
		return j.clear(r)
	}
	return j.move(r, j.Round.choiceOfPass(r), "", overrule, ask)
}

func (j judge) clear(r Record) (Record, Ruling) { return j.move(r, Choice{}, "", overrule) }

func (j judge) reset(r Record) (Record, Ruling) {
	r.State, r.RejectedBy = Init, nil // whatever state damage left it in
	return j.clear(r)
}

func (j judge) place(r Record) (Record, Ruling) {
	return j.moveTo(r, j.cmd.Choice(), j.cmd.Source, ask, seat, confirm)
}

// advance brings a student with a list into the pass that the round has just begun.
func (j judge) advance(r Record) (Record, Ruling) {
	if r.State != Selecting || j.Round.Mode != Ranked {
		return r, refused(NotHeld)
	}
	return j.move(r, j.Round.WaitsWith(r), "", ask)
}

func (j judge) sitOut(r Record) (Record, Ruling) {
	if r.State != Selecting || j.Round.Mode != Ranked || !j.cmd.Choice().Covers(r.Choice()) {
		return r, refused(NotHeld)
	}
	return j.move(r, Choice{}, "", ask)
}

func (j judge) publish(r Record) (Record, Ruling) {
	if r.State == Selecting {
		return j.move(r, Choice{}, "", release)
	}
	return stay(r, confirm)
}

func (j judge) evict(r Record) (Record, Ruling) {
	if r.Seat() == "" || r.Seat() != j.cmd.Teacher {
		return r, refused(NotHeld)
	}
	return j.clear(r)
}

// restore sets a record that damage put outside the state machine.
func (j judge) restore(r Record) (Record, Ruling) {
	r.State, r.Teacher, r.Topic, r.Choices = j.cmd.State, j.cmd.Teacher, j.cmd.Topic, j.cmd.Choices
	if j.cmd.Source != "" {
		r.Source = j.cmd.Source
	}
	if r.State == Init {
		r.Choices, r.Source = nil, ""
	}
	return r, granted
}
