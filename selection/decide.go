package selection

import (
	"cmp"
	"time"
)

// Facts are the rows that commands are decided on.
type Facts struct {
	Round    Round
	Records  map[StudentID]*Record
	Teachers map[TeacherID]*Teacher
	// Held is the seats counted from the records. Only privileged commands pay
	// for the count, so that they cannot oversubscribe even where Remain drifted.
	Held map[TeacherID]int
}

// Decision is what should change. Unless Code is OK, nothing should.
type Decision struct {
	Code Code
	// Records are the students' records as they should become. Seat counts and
	// versions follow from them, and are the Ledger's to work out.
	Records []Record
	Teacher *Teacher  // a teacher changed directly
	Student StudentID // whom a refusal or a note concerns
}

// Decide judges one command. It does not change facts.
func Decide(facts *Facts, cmd *Command, now time.Time) Decision {
	j := judge{facts, cmd, facts.Round.dated(now)}
	if rule, ok := teacherRowRules[cmd.Action]; ok && cmd.Privileged() {
		return j.changeTeacher(rule)
	}
	if cmd.Privileged() && cmd.Action.IsNote() {
		return Decision{Code: OK, Student: cmp.Or(cmd.Students...)}
	}
	rule, ok := recordRules[permission{cmd.Actor.Role, cmd.Action}]
	if !ok || len(cmd.Students) == 0 {
		return Decision{Code: Forbidden}
	}
	return j.moveRecords(rule)
}

// judge is one command with all that is known about it.
type judge struct {
	*Facts
	cmd *Command
	now time.Time
}

// A recordRule turns one student's record into what it should become.
type recordRule func(judge, Record) (Record, Code)

type permission struct {
	role   Role
	action Action
}

var recordRules = map[permission]recordRule{
	{RoleStudent, Select}:       judge.selectTeacher,
	{RoleStudent, Withdraw}:     judge.withdraw,
	{RoleStudent, Switch}:       judge.switchTeacher,
	{RoleStudent, Choose}:       judge.fileList,
	{RoleTeacher, Confirm}:      judge.confirm,
	{RoleTeacher, Reject}:       judge.reject,
	{RoleOffice, Choose}:        judge.fileList,
	{RoleOffice, Withdraw}:      judge.dropChoice,
	{RoleOffice, Assign}:        judge.assign,
	{RoleOffice, Unassign}:      judge.unassign,
	{RoleOffice, RemoveStudent}: judge.clear,
	{RoleOffice, Place}:         judge.place,
	{RoleOffice, Advance}:       judge.advance,
	{RoleOffice, Publish}:       judge.publish,
	{RoleOffice, Cancel}:        judge.clear,
	{RoleOffice, Reset}:         judge.reset,
	{RoleOffice, Accept}:        judge.accept,
	{RoleOffice, Bar}:           judge.bar,
	{RoleOffice, Allow}:         judge.allow,
	{RoleRepair, Accept}:        judge.accept,
	{RoleRepair, Bar}:           judge.bar,
	{RoleRepair, Allow}:         judge.allow,
	{RoleRepair, Evict}:         judge.evict,
	{RoleRepair, Restore}:       judge.restore,
}

// moveRecords applies rule to every student named, or to none.
func (j judge) moveRecords(rule recordRule) Decision {
	moved := make([]Record, 0, len(j.cmd.Students))
	taken := 0
	for _, id := range j.cmd.Students {
		before, ok := j.Records[id]
		if !ok {
			return Decision{Code: UnknownStudent, Student: id}
		}
		if code := j.admit(before); code != OK {
			return Decision{Code: code, Student: id}
		}
		after, code := rule(j, *before)
		if code != OK {
			return Decision{Code: code, Student: id}
		}
		// Every seat is taken here, whoever asks. Only a restore may overfill:
		// it gives back a seat that the journal says was never given up.
		if seat := after.Seat(); seat != "" && seat != before.Seat() && j.cmd.Action != Restore {
			if taken++; taken > j.freeSeats(seat) {
				return Decision{Code: Full, Student: id}
			}
		}
		moved = append(moved, after)
	}
	return Decision{Code: OK, Records: moved}
}

// admit checks that the round is open to the caller, and is as they last saw it.
func (j judge) admit(record *Record) Code {
	switch {
	case j.cmd.Round != "" && j.cmd.Round != j.Round.Name:
		return Stale
	case !j.openTo(record):
		return RoundClosed
	case j.cmd.Actor.Role == RoleStudent && j.cmd.Actor.ID != string(record.Student):
		return Forbidden
	case j.cmd.Actor.Role == RoleTeacher && (j.cmd.Actor.ID != string(record.Teacher) || record.Teacher != j.cmd.Teacher):
		return NotHeld
	case j.cmd.Version != nil && *j.cmd.Version != record.Version:
		return Stale
	}
	return OK
}

func (j judge) openTo(record *Record) bool {
	phase := j.Round.Phase(j.now)
	switch j.cmd.Actor.Role {
	case RoleStudent:
		// A list that arrived in time but lost the race to a teacher's decision is late.
		return phase == PhaseOpen && (j.Round.Mode == Rush || !record.MovedAfterDeadline(j.Round))
	case RoleTeacher:
		return phase == PhaseClosed || (phase == PhaseOpen && j.Round.Mode == Rush)
	}
	return true
}

func (j judge) freeSeats(id TeacherID) int {
	teacher := j.Teachers[id]
	if held, counted := j.Held[id]; counted {
		return teacher.Limit().Free(held)
	}
	return teacher.Remain
}

// teacher finds a teacher who is still in the cohort.
func (j judge) teacher(id TeacherID) (*Teacher, Code) {
	if teacher, ok := j.Teachers[id]; ok && !teacher.Removed {
		return teacher, OK
	}
	return nil, UnknownTeacher
}

// eligible checks that the student may ask the teacher.
func (j judge) eligible(r Record, id TeacherID) Code {
	teacher, code := j.teacher(id)
	if code == OK && !r.MayAsk(*teacher) {
		return NotEligible
	}
	return code
}

// move takes steps through the state machine, and ends with choice.
func (j judge) move(r Record, choice Choice, source Source, steps ...step) (Record, Code) {
	var code Code
	r.State, code = r.State.after(steps...)
	r.Teacher, r.Topic, r.Source, r.Round, r.Since = choice.Teacher, choice.Topic, source, j.Round.ID, j.now
	if r.State == Init {
		r.Choices = nil
	}
	return r, code
}

// seatWith moves to a seat with the command's teacher, if the student may ask for it.
func (j judge) seatWith(r Record, source Source, steps ...step) (Record, Code) {
	eligibility := j.eligible(r, j.cmd.Teacher)
	r, code := j.move(r, j.cmd.Choice(), source, steps...)
	if code == OK || eligibility == UnknownTeacher {
		code = eligibility
	}
	return r, code
}
