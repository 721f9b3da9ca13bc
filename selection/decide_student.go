package selection

func (j judge) selectTeacher(r Record) (Record, Code) {
	if j.Round.Mode != Rush {
		return r, RoundClosed
	}
	return j.seatWith(r, FromRush, ask, seat)
}

func (j judge) withdraw(r Record) (Record, Code) {
	if _, code := j.teacher(j.cmd.Teacher); code != OK {
		return r, code
	}
	if j.Round.Mode == Ranked && !r.State.HoldsSeat() {
		return j.dropChoice(r)
	}
	if r.Teacher != j.cmd.Teacher {
		return r, NotHeld
	}
	return j.move(r, Choice{}, "", release)
}

// switchTeacher is one decision: the student gets the new seat or keeps the old.
func (j judge) switchTeacher(r Record) (Record, Code) {
	if j.Round.Mode != Rush {
		return r, RoundClosed
	}
	if _, code := j.teacher(j.cmd.From); code != OK {
		return r, code
	}
	switch {
	case r.Seat() != j.cmd.From:
		return r, NotHeld
	case j.cmd.Teacher == j.cmd.From:
		return j.selectTeacher(r)
	}
	return j.seatWith(r, FromRush, release, ask, seat)
}

func (j judge) fileList(r Record) (Record, Code) {
	choices := j.cmd.Choices
	if j.Round.Mode != Ranked || !j.Round.Running() {
		return r, RoundClosed
	}
	if len(choices) == 0 || len(choices) > j.Round.MaxChoices || !distinctIDs(TeachersOf(choices)) {
		return r, BadRequest
	}
	for _, choice := range choices {
		if code := j.eligible(r, choice.Teacher); code != OK {
			return r, code
		}
	}
	r.Choices = choices
	return j.moveList(r, choices[0], ask)
}

// dropChoice takes one teacher off a list, and with the last one the list itself.
func (j judge) dropChoice(r Record) (Record, Code) {
	if r.State != Selecting || r.Rank(j.cmd.Choice()) == 0 {
		return r, NotHeld
	}
	waitsWith := r.Choice()
	if waitsWith == j.cmd.Choice() {
		waitsWith = r.nextChoice()
	}
	r.Choices = without(r.Choices, j.cmd.Choice().Covers)
	if len(r.Choices) == 0 {
		return j.moveList(r, Choice{}, release)
	}
	return j.moveList(r, waitsWith, ask)
}

// moveList records a change of list. The office may load lists after the
// deadline, which must not read as a decision on them, so it leaves the time.
func (j judge) moveList(r Record, waitsWith Choice, step step) (Record, Code) {
	since := r.Since
	r, code := j.move(r, waitsWith, "", step)
	if j.cmd.Privileged() {
		r.Since = since
	}
	return r, code
}
