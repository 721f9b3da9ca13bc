package selection

import "slices"

// What the office or a repair puts on record about one student, who stays where they are.
const (
	// Accept vouches for the record as it is, whatever the journal said before.
	Accept Action = "accept"
	// Bar records a teacher's rejection, and Allow lifts it.
	Bar   Action = "bar"
	Allow Action = "allow"
)

func (judge) accept(r Record) (Record, Code) { return r, OK }

func (j judge) bar(r Record) (Record, Code) {
	if !r.RejectedBy.Bar(j.cmd.Choice()) {
		r.RejectedBy = append(slices.Clip(r.RejectedBy), Rejection{Choice: j.cmd.Choice()})
	}
	return r, OK
}

func (j judge) allow(r Record) (Record, Code) {
	r.RejectedBy = without(r.RejectedBy, func(rejection Rejection) bool { return rejection.Teacher == j.cmd.Teacher })
	return r, OK
}
