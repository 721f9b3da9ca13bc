package selection

import "maps"

// Ledger decides commands one after another on facts held in memory, and
// gathers what must be written for them. Every change to a seat passes through
// one, whoever asks and whichever strategy got the facts.
type Ledger struct {
	Facts
	Roster   Roster
	Receipts map[TokenID]Receipt

	// Entries are the journal rows to add, in order.
	Entries []Entry
	// RecordsBefore and TeachersBefore are the rows that changed, as they were
	// loaded. Facts has them as they are now.
	RecordsBefore  map[StudentID]Record
	TeachersBefore map[TeacherID]Teacher
}

// NewLedger returns an empty ledger with room for about size commands.
func NewLedger(round Round, size int) *Ledger {
	return &Ledger{
		Facts: Facts{
			Round:    round,
			Records:  make(map[StudentID]*Record, size),
			Teachers: map[TeacherID]*Teacher{},
			Held:     map[TeacherID]int{},
		},
		Receipts:       make(map[TokenID]Receipt, size),
		Entries:        make([]Entry, 0, size),
		RecordsBefore:  make(map[StudentID]Record, size),
		TeachersBefore: map[TeacherID]Teacher{},
	}
}

// Rewound is a new ledger with the students and receipts that l began with, and other teachers.
func (l *Ledger) Rewound(teachers map[TeacherID]*Teacher) *Ledger {
	start := NewLedger(l.Round, len(l.Records))
	start.Roster, start.Teachers = l.Roster, teachers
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
		return l.record(cmd, Decision{Code: TokenExpired, Student: cmd.Students[0]}, fingerprint)
	}
	return l.record(cmd, Decide(&l.Facts, cmd, cmd.At), fingerprint)
}

// record carries out and journals a decision.
func (l *Ledger) record(cmd *Command, decision Decision, fingerprint int64) Outcome {
	if !decision.Code.Final() {
		return Outcome{Code: decision.Code}
	}
	if decision.Code != OK && cmd.RefusalsSpent {
		return Outcome{Code: RateLimited}
	}
	first := len(l.Entries)
	entry := Entry{
		At: l.Round.dated(cmd.At), Round: l.Round.ID, RequestID: cmd.RequestID,
		Actor: cmd.Actor, Action: cmd.Action, Teacher: cmd.Teacher, From: cmd.From, Choices: cmd.Choices,
		Facts: cmd.Facts, Reason: cmd.Reason, Code: decision.Code,
	}
	switch {
	case decision.Code != OK:
		entry.Student, entry.After = decision.Student, l.shownTo(cmd, decision.Student)
		l.abridge(&entry)
		l.Entries = append(l.Entries, entry)
	case decision.Teacher != nil:
		l.changeTeacher(entry, *decision.Teacher)
	case len(decision.Records) == 0:
		entry.Student = decision.Student
		l.Entries = append(l.Entries, entry)
	}
	for _, after := range decision.Records {
		l.moveRecord(entry, after)
	}

	head := &l.Entries[first]
	receipt := Receipt{fingerprint, head.Code, head.Student, head.After}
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
	case cmd.Actor.Role == RoleTeacher && (record.Teacher != cmd.Teacher || l.Round.HidesApplicants(cmd.At)):
		return Standing{}
	}
	return record.Standing()
}

func (l *Ledger) moveRecord(entry Entry, after Record) {
	record := l.Records[after.Student]
	if _, seen := l.RecordsBefore[after.Student]; !seen {
		l.RecordsBefore[after.Student] = *record
	}
	if left, taken := record.Seat(), after.Seat(); left != taken {
		l.countSeat(left, -1)
		l.countSeat(taken, +1)
		if left != "" && entry.Teacher != "" && entry.Teacher != left {
			entry.From = left
		}
	}
	if entry.Teacher == "" && entry.Action != Choose {
		entry.Teacher = record.Teacher
	}
	if entry.Action == Place {
		entry.Facts.Source = after.Source
	}
	after.Version = record.Version + 1
	*record = after
	entry.Student, entry.After = after.Student, after.Standing()
	l.Entries = append(l.Entries, entry)
}

// countSeat changes the seats that a teacher holds by delta.
func (l *Ledger) countSeat(id TeacherID, delta int) {
	teacher, ok := l.Teachers[id]
	if !ok {
		return // no seat, or a damaged record that points at nobody
	}
	l.touch(teacher)
	teacher.Remain -= delta
	if _, counted := l.Held[id]; counted {
		l.Held[id] += delta
	}
}

func (l *Ledger) changeTeacher(entry Entry, after Teacher) {
	teacher := l.Teachers[after.ID]
	switch entry.Action {
	case Recount:
		entry.Facts.Remain = &Change[int]{teacher.Remain, after.Remain}
	case SetCapacity, ImportCapacity:
		entry.Facts.Capacity = &Change[int]{teacher.Capacity, after.Capacity}
	}
	l.touch(teacher)
	after.Version = teacher.Version
	*teacher = after
	l.Entries = append(l.Entries, entry)
}

// touch remembers a teacher before a change, and raises their version.
func (l *Ledger) touch(teacher *Teacher) {
	if _, seen := l.TeachersBefore[teacher.ID]; !seen {
		l.TeachersBefore[teacher.ID] = *teacher
	}
	teacher.Version++
}
