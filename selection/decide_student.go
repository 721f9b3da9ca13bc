package selection

import "slices"

// named checks that the student named teachers or topics, as the round has it.
func (j judge) named(choices ...Choice) Ruling {
	for _, choice := range choices {
		if j.Round.ByTopic && choice.Topic == "" {
			return refusedFor(BadRequest, CauseByTopic, choice)
		} else if !j.Round.ByTopic && choice.Topic != "" {
			return refusedFor(BadRequest, CauseByTeacher, choice)
		}
	}
	return granted
}

func (j judge) selectChoice(r Record) (Record, Ruling) {
	if j.Round.Mode == Ranked {
		return r, refused(RoundClosed)
	}
	if ruling := j.named(j.cmd.Choice()); ruling.Code != OK {
		return r, ruling
	}
	switch {
	case j.Round.Mode == Rush:
		return j.takeFirstFree(r)
	case len(j.cmd.Backups) > 0:
		return r, refusedFor(BadRequest, CauseBackupsMode, Choice{})
	case r.State == Selecting:
		return r, refusedFor(AlreadySelected, CauseApplied, Choice{})
	}
	return j.request(r, j.cmd.Choice())
}

// takeFirstFree seats the student with the first of their wishes that has room.
// As on a list, one that they may not ask for refuses them all.
func (j judge) takeFirstFree(r Record) (Record, Ruling) {
	first, ruling := j.moveTo(r, j.cmd.Choice(), FromRush, ask, seat)
	if ruling.Code != OK || len(j.cmd.Backups) == 0 {
		return first, ruling
	}
	for _, backup := range j.cmd.Backups {
		if ruling := j.eligible(r, backup); ruling.Code != OK {
			return r, ruling
		}
	}
	for _, wish := range j.cmd.Wishes() {
		if len(j.fullLimits(Seat{wish, r.Type})) == 0 {
			return j.move(r, wish, FromRush, ask, seat)
		}
	}
	return first, granted // moveRecords finds it full, and says by which limit
}

// request asks for a choice, after the steps that give up an earlier one. In a rush it takes
// the seat. An application takes none, but needs one to be free.
func (j judge) request(r Record, choice Choice, leave ...step) (Record, Ruling) {
	source, steps := FromRush, slices.Concat(leave, []step{ask, seat})
	if j.Round.Mode == Apply {
		source, steps = "", steps[:len(steps)-1]
	}
	r, ruling := j.moveTo(r, choice, source, steps...)
	if ruling.Code == OK {
		ruling = j.roomFor(Seat{choice, r.Type})
	}
	return r, ruling
}

func (j judge) withdraw(r Record) (Record, Ruling) {
	if ruling := j.named(j.cmd.Choice()); ruling.Code != OK {
		return r, ruling
	}
	if ruling := j.offered(j.cmd.Choice()); ruling.Code != OK {
		return r, ruling
	}
	if j.Round.Mode == Ranked && !r.State.HoldsSeat() {
		return j.dropChoice(r)
	}
	if !j.cmd.Choice().Covers(r.Choice()) {
		return r, refused(NotHeld)
	}
	return j.move(r, Choice{}, "", release)
}

// switchChoice is one decision: the student gets the new seat or application, or keeps the old.
func (j judge) switchChoice(r Record) (Record, Ruling) {
	from, to := j.cmd.Left(), j.cmd.Choice()
	if j.Round.Mode == Ranked {
		return r, refused(RoundClosed)
	}
	if ruling := j.named(from, to); ruling.Code != OK {
		return r, ruling
	}
	if ruling := j.offered(from); ruling.Code != OK {
		return r, ruling
	}
	switch {
	case !from.Covers(r.Choice()):
		return r, refused(NotHeld)
	case to == from:
		return j.selectChoice(r)
	}
	return j.request(r, to, release)
}

func (j judge) fileList(r Record) (Record, Ruling) {
	choices := j.cmd.Choices
	if j.Round.Mode != Ranked || !j.Round.Running() {
		return r, refused(RoundClosed)
	}
	if ruling := j.named(choices...); ruling.Code != OK {
		return r, ruling
	}
	if len(choices) == 0 || len(choices) > j.Round.MaxChoices || !distinctChoices(choices) {
		return r, Ruling{BadRequest, Why{Cause: CauseListLength, Most: j.Round.MaxChoices}}
	}
	for _, choice := range choices {
		if ruling := j.eligible(r, choice); ruling.Code != OK {
			return r, ruling
		}
	}
	if choice, over := j.Round.OverPerTeacher(choices); over {
		return r, Ruling{BadRequest, Why{Cause: CausePerTeacher, Choice: choice, Most: j.Round.MaxPerTeacher}}
	}
	behindSeat := j.cmd.Privileged() && j.Round.TakesListBehindSeat(r)
	if r.Choices, r.Departed = choices, nil; behindSeat {
		return r, granted
	}
	return j.moveList(r, ask)
}

// OverPerTeacher finds the first choice on a list that is one too many of its teacher's.
func (r Round) OverPerTeacher(list []Choice) (choice Choice, over bool) {
	if r.MaxPerTeacher == 0 {
		return Choice{}, false
	}
	listed := make(map[TeacherID]int, len(list))
	for _, choice := range list {
		if listed[choice.Teacher]++; listed[choice.Teacher] > r.MaxPerTeacher {
			return choice, true
		}
	}
	return Choice{}, false
}

// dropChoice takes a choice off a list, and with the last one the list itself.
// An application is as a list of one.
func (j judge) dropChoice(r Record) (Record, Ruling) {
	dropped := j.cmd.Choice()
	if r.State != Selecting || (!dropped.Covers(r.Choice()) && !slices.ContainsFunc(r.Choices, dropped.Covers)) {
		return r, refused(NotHeld)
	}
	if r.Choices = without(r.Choices, dropped.Covers); len(r.Choices) == 0 {
		return j.moveList(r, release)
	}
	return j.moveList(r, ask)
}

// moveList records a change of list. The office may load lists after the
// deadline, which must not read as a decision on them, so it leaves the time.
func (j judge) moveList(r Record, step step) (Record, Ruling) {
	since := r.Since
	r, ruling := j.move(r, j.Round.choiceOfPass(r), "", step)
	if j.cmd.Privileged() {
		r.Since = since
	}
	return r, ruling
}
