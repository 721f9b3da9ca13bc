package selection

import (
	"maps"
	"slices"
)

// Ledger decides commands one after another on facts held in memory, and
// gathers what must be written for them. Every change to a seat passes through
// one, whoever asks and whichever strategy got the facts.
type Ledger struct {
	Facts
	Roster   Roster
	Receipts map[TokenID]Receipt

	// Entries are the journal rows to add, in order.
	Entries []Entry
	// RecordsBefore, TeachersBefore and TopicsBefore are the rows that changed, as they were
	// loaded. Facts has them as they are now.
	RecordsBefore  map[StudentID]Record
	TeachersBefore map[TeacherID]Teacher
	TopicsBefore   map[TopicID]Topic
}

// NewLedger returns an empty ledger with room for about size commands.
func NewLedger(round Round, size int) *Ledger {
	return &Ledger{
		Facts: Facts{
			Round:    round,
			Records:  make(map[StudentID]*Record, size),
			Teachers: map[TeacherID]*Teacher{},
			Topics:   map[TopicID]*Topic{},
		},
		Receipts:       make(map[TokenID]Receipt, size),
		Entries:        make([]Entry, 0, size),
		RecordsBefore:  make(map[StudentID]Record, size),
		TeachersBefore: map[TeacherID]Teacher{},
		TopicsBefore:   map[TopicID]Topic{},
	}
}

// Rewound is a new ledger with the students and receipts that l began with, and other teachers and topics.
func (l *Ledger) Rewound(teachers map[TeacherID]*Teacher, topics map[TopicID]*Topic) *Ledger {
	start := NewLedger(l.Round, len(l.Records))
	start.Roster, start.Teachers, start.Topics = l.Roster, teachers, topics
	records := make([]Record, 0, len(l.Records))
	for id, record := range l.Records {
		before, changed := l.RecordsBefore[id]
		if !changed {
			before = *record
		}
		records = append(records, before)
		start.Records[id] = &records[len(records)-1]
	}
	maps.Copy(start.Receipts, l.Receipts)
	for i := range l.Entries {
		delete(start.Receipts, l.Entries[i].Token)
	}
	return start
}

// ApplyAll applies commands in order.
func (l *Ledger) ApplyAll(commands []*Command) []Outcome {
	outcomes := make([]Outcome, len(commands))
	for i, cmd := range commands {
		outcomes[i] = l.Apply(cmd)
	}
	return outcomes
}

// Apply decides cmd, or repeats the answer that its token already has.
func (l *Ledger) Apply(cmd *Command) Outcome {
	if cmd.Roster != (Roster{}) && cmd.Roster != l.Roster {
		return Outcome{Code: Busy, Outdated: true}
	}
	if cmd.Token.ID.IsZero() {
		return l.record(cmd, Decide(&l.Facts, cmd, cmd.At), 0)
	}
	fingerprint := cmd.Fingerprint()
	if receipt, ok := l.Receipts[cmd.Token.ID]; ok {
		if receipt.Fingerprint != fingerprint {
			return Outcome{Code: TokenReused}
		}
		outcome := receipt.outcome(cmd)
		outcome.Replayed = true
		return outcome
	}
	// Age is judged only once there is no receipt, and is journalled like any
	// refusal, so that a delayed copy cannot take effect after it.
	if !cmd.At.Before(cmd.Token.Expires) {
		return l.record(cmd, Decision{Ruling: refused(TokenExpired), Student: cmd.Students[0]}, fingerprint)
	}
	return l.record(cmd, Decide(&l.Facts, cmd, cmd.At), fingerprint)
}

// record carries out and journals a decision.
func (l *Ledger) record(cmd *Command, decision Decision, fingerprint int64) Outcome {
	if !decision.Code.Final() {
		return Outcome{Code: decision.Code, Why: decision.Why}
	}
	if decision.Code != OK && cmd.RefusalsSpent {
		return Outcome{Code: RateLimited}
	}
	for _, limit := range decision.Raised {
		l.raise(cmd, limit)
	}
	first := len(l.Entries)
	entry := Entry{
		At: l.Round.dated(cmd.At), Round: l.Round.ID, RequestID: cmd.RequestID,
		Actor: cmd.Actor, Action: cmd.Action, Choices: cmd.Choices,
		Teacher: cmd.Teacher, Topic: cmd.Topic, From: cmd.From, FromTopic: cmd.FromTopic,
		Facts: cmd.Facts, Reason: cmd.Reason, Code: decision.Code,
	}
	switch {
	case decision.Code != OK:
		entry.Student, entry.After = decision.Student, l.shownTo(cmd, decision.Student)
		if entry.Facts.Why, entry.Facts.Type = decision.Why, cmd.Type; decision.Code == Full {
			entry.WereFull = cmd.Backups
		}
		l.abridge(&entry)
		l.Entries = append(l.Entries, entry)
	case decision.Teacher != nil || decision.Topic != nil:
		l.changeLimit(entry, cmd, decision)
	case len(decision.Records) == 0:
		entry.Student = decision.Student
		l.Entries = append(l.Entries, entry)
	}
	for _, after := range decision.Records {
		l.moveRecord(entry, cmd, after)
	}

	head := &l.Entries[first]
	receipt := Receipt{fingerprint, head.Code, head.Facts.Why, head.Student, head.After}
	if !cmd.Token.ID.IsZero() {
		head.Token, head.Fingerprint = cmd.Token.ID, fingerprint
		l.Receipts[cmd.Token.ID] = receipt
	}
	return receipt.outcome(cmd)
}

// shownTo is as much of a student's standing as the command's caller may know.
func (l *Ledger) shownTo(cmd *Command, id StudentID) Standing {
	record, ok := l.Records[id]
	switch {
	case !ok:
		return Standing{}
	case cmd.Actor.Role == RoleStudent:
		return record.ShownToStudent(l.Round, cmd.At).Standing()
	case cmd.Actor.Role == RoleTeacher && (!l.Round.Reaches(*record, cmd.Teacher) || l.Round.HidesApplicants(cmd.At)):
		return Standing{}
	}
	return record.Standing()
}

func (l *Ledger) moveRecord(entry Entry, cmd *Command, after Record) {
	record := l.Records[after.Student]
	if _, seen := l.RecordsBefore[after.Student]; !seen {
		l.RecordsBefore[after.Student] = *record
	}
	if left, taken := record.HeldSeat(), after.HeldSeat(); left != taken {
		l.countSeat(left, -1)
		l.countSeat(taken, +1)
	}
	l.describeMove(&entry, cmd, record, &after)
	after.Version = record.Version + 1
	*record = after
	entry.Student, entry.After = after.Student, after.Standing()
	l.Entries = append(l.Entries, entry)
}

// describeMove adds to an entry what its command left to the rules.
func (l *Ledger) describeMove(e *Entry, cmd *Command, before, after *Record) {
	about := e.Choice()
	switch e.Action {
	case Select:
		if about = after.Choice(); about != cmd.Choice() {
			wishes := cmd.Wishes()
			e.WereFull = wishes[:slices.Index(wishes, about)]
		}
	case Assign, Swap:
		about, e.Facts.Unsealed = after.Choice(), l.Round.showsSeatThroughSeal(*before, e.At)
	case Place:
		e.Facts.Source = after.Source
	case Advance:
		about, e.Facts.Pass = before.Choice(), l.Round.Pass()
	case Undo:
		about, e.Facts.Undone = before.Choice(), Confirm
		if len(after.RejectedBy) < len(before.RejectedBy) {
			rejection, _ := before.RejectedBy.LastAnswer(cmd.Teacher, l.Round.ID)
			about, e.Facts.Undone = rejection.Choice, Reject
		}
	case Retype: // names no teacher, since its student reads it while results are sealed
		e.Facts.Value = &Change[string]{before.Type, after.Type}
	case Confirm, Reject, SitOut, Evict:
		about = before.Choice()
	default:
		if about.IsZero() && e.Action != Choose {
			about = before.Choice()
		}
	}
	e.Teacher, e.Topic = about.Teacher, about.Topic
	if e.Action == Unassign {
		e.Facts.Unsealed = l.Round.showsSeatThroughSeal(*before, e.At)
	}
	// Everyone with a list is told of a cancellation, so it gives nothing away to them.
	if e.Action == Unassign || e.Action == Evict || (e.Action == Cancel && len(before.Choices) == 0) {
		e.Facts.Sealed = l.Round.gaveInSecret(*before)
	}
	if left := before.HeldSeat().Choice; !left.IsZero() && left != after.HeldSeat().Choice && left != about {
		e.From, e.FromTopic = left.Teacher, left.Topic
	}
}
