package selection

// What the office or a repair puts on record about one student.
const (
	// Accept vouches for the record as it is, whatever the journal said before.
	Accept Action = "accept"
	// Bar records a teacher's rejection: of one topic or, without one, of the student altogether.
	Bar Action = "bar"
	// Allow lifts all of one teacher's rejections, and Lift just the one that it names.
	Allow Action = "allow"
	Lift  Action = "lift"
)

func (judge) accept(r Record) (Record, Ruling) { return r, granted }

func (j judge) bar(r Record) (Record, Ruling) {
	rejection := Rejection{Choice: j.cmd.Choice(), Round: j.Round.ID, Office: true}
	if j.cmd.Rejection != nil {
		rejection = *j.cmd.Rejection
	}
	r.RejectedBy = r.RejectedBy.with(rejection)
	return r, granted
}

func (j judge) allow(r Record) (Record, Ruling) {
	others := without(r.RejectedBy, func(rejection Rejection) bool { return rejection.Teacher == j.cmd.Teacher })
	if len(others) == len(r.RejectedBy) {
		return r, refused(NotHeld)
	}
	if r.RejectedBy = others; r.State == Selecting && j.Round.choiceOfPass(r).Teacher == j.cmd.Teacher {
		return j.rejoinPass(r)
	}
	return r, granted
}

func (j judge) lift(r Record) (Record, Ruling) {
	r.RejectedBy = r.RejectedBy.lifting(j.cmd.Choice())
	return r, granted
}
