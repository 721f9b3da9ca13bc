package selection

// confirm and reject are reached only for a student who is with the teacher.

// answeredSource is the source of a seat that its teacher confirmed, by the round's mode.
var answeredSource = map[Mode]Source{Rush: FromRush, Ranked: FromRanked, Apply: FromApply}

func (j judge) confirm(r Record) (Record, Ruling) {
	if r.State == Selecting {
		return j.moveTo(r, r.Choice(), answeredSource[j.Round.Mode], seat, confirm)
	}
	return stay(r, confirm)
}

// reject leaves a student with a list to wait for the next pass, so that
// nobody's second choice is served before another's first.
func (j judge) reject(r Record) (Record, Ruling) {
	rejection, next := Rejection{Choice: r.Choice(), Round: j.Round.ID, Latest: true}, release
	if r.State == Selecting && j.Round.Mode == Ranked {
		next = ask
	}
	r, ruling := j.move(r, Choice{}, "", next)
	r.RejectedBy = r.RejectedBy.with(rejection)
	return r, ruling
}

// hasAnswered reports whether the teacher has the student confirmed, or has rejected them in this round.
func (j judge) hasAnswered(r *Record) bool {
	_, rejected := r.RejectedBy.LastAnswer(j.cmd.Teacher, j.Round.ID)
	return rejected || (r.State == Confirmed && r.Teacher == j.cmd.Teacher)
}

var tooLate = refusedFor(RoundClosed, CauseTooLate, Choice{})

// undo takes back the teacher's latest answer to the student in this round.
func (j judge) undo(r Record) (Record, Ruling) {
	if r.State == Confirmed && r.Teacher == j.cmd.Teacher {
		return j.undoConfirmation(r)
	}
	rejection, _ := r.RejectedBy.LastAnswer(j.cmd.Teacher, j.Round.ID)
	return j.undoRejection(r, rejection)
}

func (j judge) undoConfirmation(r Record) (Record, Ruling) {
	switch {
	case r.Round != j.Round.ID || r.Source != answeredSource[j.Round.Mode]:
		return r, refused(AlreadyConfirmed) // by the office, or in an earlier round
	case j.Round.Mode == Rush:
		return stay(r, unconfirm)
	case j.Round.Mode == Apply && j.Round.Phase(j.now) != PhaseOpen:
		return r, tooLate // the student could no longer apply elsewhere
	case j.Round.Mode == Ranked && j.passEnded(r, r.Choice()):
		return r, tooLate
	}
	return j.move(r, r.Choice(), "", unconfirm, release, ask)
}

func (j judge) undoRejection(r Record, rejection Rejection) (Record, Ruling) {
	r.RejectedBy = r.RejectedBy.lifting(rejection.Choice)
	switch {
	case j.Round.Mode == Ranked && j.passEnded(r, rejection.Choice):
		return r, tooLate
	case j.Round.Mode == Ranked && r.State == Selecting:
		return j.rejoinPass(r)
	case rejection.Latest && r.State == Init:
		if back, ruling := j.request(r, rejection.Choice); ruling.Code == OK {
			return back, ruling
		}
	}
	return r, granted
}

// passEnded reports whether the answers of the pass in which a student waited with choice are final.
func (j judge) passEnded(r Record, choice Choice) bool {
	return j.Round.Placed || r.Rank(choice) < j.Round.Pass()
}

// rejoinPass has a student wait with the present pass's choice, if that is open to them again.
func (j judge) rejoinPass(r Record) (Record, Ruling) {
	if choice := j.Round.choiceOfPass(r); !choice.IsZero() && choice != r.Choice() {
		return j.move(r, choice, "", ask)
	}
	return r, granted
}
