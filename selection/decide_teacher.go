package selection

import "slices"

// confirm and reject are reached only for a student who is with the teacher.

func (j judge) confirm(r Record) (Record, Code) {
	if r.State == Selecting {
		return j.seatWith(r, FromRanked, seat, confirm)
	}
	var code Code
	r.State, code = r.State.after(confirm)
	return r, code
}

func (j judge) reject(r Record) (Record, Code) {
	r.RejectedBy = append(slices.Clip(r.RejectedBy), Rejection{Choice: r.Choice()})
	if r.State == Selecting {
		return j.advance(r)
	}
	return j.move(r, Choice{}, "", release)
}
