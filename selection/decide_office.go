package selection

// assign overrides majors and rejections, but never capacity.
func (j judge) assign(r Record) (Record, Code) {
	if _, code := j.teacher(j.cmd.Teacher); code != OK {
		return r, code
	}
	if r.State == Confirmed && r.Teacher == j.cmd.Teacher {
		return r, AlreadyConfirmed
	}
	if r.State.HoldsSeat() && r.Round != j.Round.ID {
		r.Choices = nil // or an earlier round's list would pass for this one's
	}
	return j.move(r, j.cmd.Choice(), FromOffice, overrule, ask, seat, confirm)
}

func (j judge) unassign(r Record) (Record, Code) {
	if !r.State.HoldsSeat() {
		return r, NotHeld
	}
	if !j.Round.HidesResults() || r.Round != j.Round.ID || len(r.Choices) == 0 {
		return j.clear(r)
	}
	// A list filed in this round stays on file: as it was before the deadline,
	// and after it for placement alone to use.
	if j.Round.Phase(j.now) == PhaseClosed {
		return j.move(r, Choice{}, "", overrule, ask)
	}
	if first := r.choiceAfter(0); !first.IsZero() {
		return j.move(r, first, "", overrule, ask)
	}
	return j.clear(r)
}

func (j judge) clear(r Record) (Record, Code) { return j.move(r, Choice{}, "", overrule) }

func (j judge) reset(r Record) (Record, Code) {
	r.State, r.RejectedBy = Init, nil // whatever state damage left it in
	return j.clear(r)
}

func (j judge) place(r Record) (Record, Code) {
	return j.seatWith(r, j.cmd.Source, ask, seat, confirm)
}

// advance strikes the choice that the student waits with.
func (j judge) advance(r Record) (Record, Code) {
	if r.State != Selecting || r.Teacher == "" {
		return r, NotHeld
	}
	return j.move(r, r.nextChoice(), "", ask)
}

func (j judge) publish(r Record) (Record, Code) {
	if r.State == Selecting {
		return j.move(r, Choice{}, "", release)
	}
	return j.confirm(r)
}

func (j judge) evict(r Record) (Record, Code) {
	if r.Seat() == "" || r.Seat() != j.cmd.Teacher {
		return r, NotHeld
	}
	return j.clear(r)
}

// restore sets a record that damage put outside the state machine.
func (j judge) restore(r Record) (Record, Code) {
	r.State, r.Teacher, r.Choices = j.cmd.State, j.cmd.Teacher, j.cmd.Choices
	if j.cmd.Source != "" {
		r.Source = j.cmd.Source
	}
	if r.State == Init {
		r.Choices, r.Source = nil, ""
	}
	return r, OK
}

// A teacherRowRule changes a teacher who holds the counted number of seats.
type teacherRowRule func(cmd *Command, t *Teacher, held int) Code

var teacherRowRules = map[Action]teacherRowRule{
	SetCapacity:    resize,
	ImportCapacity: resize,
	RemoveTeacher:  retire,
	Recount:        func(*Command, *Teacher, int) Code { return OK },
}

func (j judge) changeTeacher(rule teacherRowRule) Decision {
	before, ok := j.Teachers[j.cmd.Teacher]
	if !ok || (before.Removed && j.cmd.Action != Recount) {
		return Decision{Code: UnknownTeacher}
	}
	after, held := *before, j.Held[before.ID]
	if code := rule(j.cmd, &after, held); code != OK {
		return Decision{Code: code}
	}
	after.Remain = after.Capacity - held
	return Decision{Code: OK, Teacher: &after}
}

func resize(cmd *Command, t *Teacher, held int) Code {
	if cmd.Capacity < held {
		return SeatsHeld
	}
	t.Capacity, t.CapacitySet = cmd.Capacity, cmd.Action == SetCapacity
	return OK
}

func retire(_ *Command, t *Teacher, held int) Code {
	if held > 0 {
		return SeatsHeld
	}
	t.Removed = true
	return OK
}
