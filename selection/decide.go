package selection

import (
	"cmp"
	"slices"
	"time"
)

// Facts are the rows that commands are decided on.
type Facts struct {
	Round    Round
	Records  map[StudentID]*Record
	Teachers map[TeacherID]*Teacher
	Topics   map[TopicID]*Topic
	// Held is the seats counted from the records, or nil. Only privileged commands pay
	// for the count, so that they cannot oversubscribe even where a counter drifted.
	Held Tally
}

// Ruling is a code, with why if it refuses.
type Ruling struct {
	Code Code
	Why  Why
}

var granted = Ruling{Code: OK}

func refused(code Code) Ruling { return Ruling{Code: code} }

func refusedFor(code Code, cause Cause, choice Choice) Ruling {
	return Ruling{code, Why{Cause: cause, Choice: choice}}
}

// Decision is what should change. Unless Code is OK, nothing should.
type Decision struct {
	Ruling
	// Records are the students' records as they should become. Seat counts and
	// versions follow from them, and are the Ledger's to work out.
	Records []Record
	// Raised are the limits that an assignment adds a seat to, with their new capacities.
	Raised  []Limit
	Teacher *Teacher  // a teacher, or one of their quotas, changed directly
	Topic   *Topic    // a topic changed directly
	Student StudentID // whom a refusal or a note concerns
}

// Decide judges one command. It does not change facts.
func Decide(facts *Facts, cmd *Command, now time.Time) Decision {
	j := judge{Facts: facts, cmd: cmd, now: facts.Round.dated(now)}
	if changesLimit(cmd.Action) && cmd.Privileged() {
		return j.changeLimit()
	}
	if (cmd.Privileged() && cmd.Action.IsNote()) || (cmd.Actor.Role == RoleTeacher && slices.Contains(teachersNotes, cmd.Action)) {
		return Decision{Ruling: granted, Student: cmp.Or(cmd.Students...)}
	}
	rule, ok := recordRules[permission{cmd.Actor.Role, cmd.Action}]
	if !ok || len(cmd.Students) == 0 {
		return Decision{Ruling: refused(Forbidden)}
	}
	return j.moveRecords(rule)
}

// judge is one command with all that is known about it.
type judge struct {
	*Facts
	cmd *Command
	now time.Time
	// taken is the seats that the command has taken so far, less those that it has given back.
	taken Tally
}

// A recordRule turns one student's record into what it should become.
type recordRule func(judge, Record) (Record, Ruling)

type permission struct {
	role   Role
	action Action
}

var recordRules = map[permission]recordRule{
	{RoleStudent, Select}:       judge.selectChoice,
	{RoleStudent, Withdraw}:     judge.withdraw,
	{RoleStudent, Switch}:       judge.switchChoice,
	{RoleStudent, Choose}:       judge.fileList,
	{RoleTeacher, Confirm}:      judge.confirm,
	{RoleTeacher, Reject}:       judge.reject,
	{RoleTeacher, Undo}:         judge.undo,
	{RoleOffice, Choose}:        judge.fileList,
	{RoleOffice, Withdraw}:      judge.dropChoice,
	{RoleOffice, Assign}:        judge.assign,
	{RoleOffice, Unassign}:      judge.unassign,
	{RoleOffice, Swap}:          judge.swap,
	{RoleOffice, Retype}:        judge.retype,
	{RoleOffice, RemoveStudent}: judge.clear,
	{RoleOffice, Place}:         judge.place,
	{RoleOffice, Advance}:       judge.advance,
	{RoleOffice, SitOut}:        judge.sitOut,
	{RoleOffice, Publish}:       judge.publish,
	{RoleOffice, Cancel}:        judge.clear,
	{RoleOffice, Reset}:         judge.reset,
	{RoleOffice, Accept}:        judge.accept,
	{RoleOffice, Bar}:           judge.bar,
	{RoleOffice, Allow}:         judge.allow,
	{RoleOffice, Lift}:          judge.lift,
	{RoleRepair, Accept}:        judge.accept,
	{RoleRepair, Bar}:           judge.bar,
	{RoleRepair, Lift}:          judge.lift,
	{RoleRepair, Retype}:        judge.retype,
	{RoleRepair, Evict}:         judge.evict,
	{RoleRepair, Restore}:       judge.restore,
}

// moveRecords applies rule to every student named, or to none.
func (j judge) moveRecords(rule recordRule) Decision {
	j.taken = Tally{}
	// Students who change places free each other's seats, so all give theirs back first.
	together := j.cmd.Action == Swap || j.cmd.Action == Retype
	for _, id := range j.cmd.Students {
		if before, ok := j.Records[id]; ok && together {
			j.taken.Add(before.HeldSeat(), -1)
		}
	}
	decision := Decision{Ruling: granted, Records: make([]Record, 0, len(j.cmd.Students))}
	for i, id := range j.cmd.Students {
		before, ok := j.Records[id]
		if !ok {
			return Decision{Ruling: refused(UnknownStudent), Student: id}
		}
		if ruling := j.admit(before, i); ruling.Code != OK {
			return Decision{Ruling: ruling, Student: id}
		}
		if !together {
			j.taken.Add(before.HeldSeat(), -1)
		}
		after, ruling := rule(j, *before)
		// Every seat is taken here, whoever asks. Only a repair may overfill:
		// it gives back a seat that the journal says was never given up.
		if ruling.Code == OK && j.cmd.Action == Assign && j.cmd.AddSeat {
			decision.Raised = append(decision.Raised, j.raisedFor(after.HeldSeat())...)
		} else if ruling.Code == OK && j.cmd.Actor.Role != RoleRepair {
			ruling = j.roomFor(after.HeldSeat())
		}
		if ruling.Code != OK {
			return Decision{Ruling: ruling, Student: id}
		}
		if i+1 < len(j.cmd.Students) { // only the next student needs it, and a rush has none
			j.taken.Add(after.HeldSeat(), +1)
		}
		decision.Records = append(decision.Records, after)
	}
	return decision
}

// admit checks that the round is open to the caller, and that it and their nth student are as they last saw them.
func (j judge) admit(record *Record, nth int) Ruling {
	actor := j.cmd.Actor
	switch {
	case j.cmd.Round != "" && j.cmd.Round != j.Round.Name:
		return refused(Stale)
	case !j.openTo(record):
		return refused(RoundClosed)
	case actor.Role == RoleStudent && actor.ID != string(record.Student):
		return refused(Forbidden)
	case actor.Role == RoleTeacher && j.cmd.Action == Undo && !j.hasAnswered(record):
		return refusedFor(NotHeld, CauseNoAnswer, Choice{})
	case actor.Role == RoleTeacher && (actor.ID != string(j.cmd.Teacher) || (j.cmd.Action != Undo && !j.Round.Reaches(*record, j.cmd.Teacher))):
		return refused(NotHeld)
	case nth < len(j.cmd.Versions) && j.cmd.Versions[nth] != record.Version:
		return refused(Stale)
	}
	return granted
}

func (j judge) openTo(record *Record) bool {
	phase := j.Round.Phase(j.now)
	switch j.cmd.Actor.Role {
	case RoleStudent:
		// A list that arrived in time but lost the race to a teacher's decision is late.
		return phase == PhaseOpen && (j.Round.Mode != Ranked || !record.MovedAfterDeadline(j.Round))
	case RoleTeacher:
		return phase == PhaseClosed || (phase == PhaseOpen && j.Round.Mode != Ranked)
	}
	return true
}

// move takes steps through the state machine, and ends with choice.
func (j judge) move(r Record, choice Choice, source Source, steps ...step) (Record, Ruling) {
	var code Code
	r.State, code = r.State.after(steps...)
	r.Teacher, r.Topic, r.Source, r.Round, r.Since = choice.Teacher, choice.Topic, source, j.Round.ID, j.now
	r.RejectedBy = r.RejectedBy.movedOn()
	if r.State == Init {
		r.Choices = nil
	}
	return r, Ruling{Code: code}
}

// moveTo is move for a choice that the student must be eligible for.
func (j judge) moveTo(r Record, choice Choice, source Source, steps ...step) (Record, Ruling) {
	eligibility := j.eligible(r, choice)
	r, ruling := j.move(r, choice, source, steps...)
	if ruling.Code == OK || eligibility.Why.Cause == CauseUnknown {
		ruling = eligibility
	}
	return r, ruling
}

// stay takes a step that leaves a seat as it is, with the time when it was taken.
func stay(r Record, step step) (Record, Ruling) {
	var code Code
	r.State, code = r.State.after(step)
	return r, Ruling{Code: code}
}
