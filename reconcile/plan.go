package reconcile

import (
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// StepKind says what a step of a repair does.
type StepKind string

// The kinds of step, in the order that a plan takes them.
const (
	RestoreRecord StepKind = "restore"
	DeleteRecord  StepKind = "delete_record"
	EvictStudent  StepKind = "evict"
	RecountSeats  StepKind = "recount"
	KeepFirstUse  StepKind = "keep_first_answer"
	RestoreKey    StepKind = "restore_key"
)

// Step is one change that a repair means to make.
type Step struct {
	Kind    StepKind
	Student Student
	Teacher Teacher
	Key     string
	// From and To say what changes, in the database's own words.
	From, To string
	// Takes is set where the student loses a seat or a choice, which only an
	// eviction may do.
	Takes bool

	rows   []selection.Record // the student's, as the audit saw them
	target selection.Record
	// gives is a seat that the student gets back. Only an eviction, which
	// follows, may do so where the teacher has filled up since.
	gives       selection.TeacherID
	mayOverfill bool
	settles     bool // the step ends a break in the student's journal
	token       selection.TokenID
}

// Plan lists the steps that mend a snapshot, which must have its Replay.
// Without evict, no step takes a seat from anyone or overfills a teacher.
func Plan(s *Snapshot, evict bool) []Step {
	p := planner{census: newCensus(s), evict: evict, held: map[selection.TeacherID]int{}}
	p.after = maps.Clone(p.rows)
	for id, seats := range holders(p.rows) {
		p.held[id] = len(seats)
	}
	for _, id := range p.everyStudent() {
		if p.flawOf(id) != nil && !p.beyondRepair(id) {
			p.mendStudent(id)
		}
	}
	if evict {
		p.evictExcess()
	}
	p.recount()
	p.restoreKeys()
	return p.steps
}

// planner follows what the steps so far would do to the rows.
type planner struct {
	census
	evict bool
	after map[selection.StudentID][]selection.Record
	held  map[selection.TeacherID]int
	steps []Step
}

func (p *planner) mendStudent(id selection.StudentID) {
	m := p.mendOf(id)
	takes := m.takes != "" || m.unlisted != "" || m.undoes
	overfills := m.gives != "" && p.held[m.gives] >= p.teachers[m.gives].Capacity
	if !p.evict && (takes || overfills) {
		return
	}
	step := Step{
		Kind: RestoreRecord, Student: p.student(id), From: describe(m.rows...), To: describe(m.target),
		Takes: takes, rows: m.rows, target: m.target, gives: m.gives, mayOverfill: p.evict && overfills, settles: m.settles,
	}
	if teachers := p.teachersOf(append([]selection.Record{{Teacher: m.takes}, m.target}, m.rows...)...); teachers != nil {
		step.Teacher = teachers[0]
	}
	if p.students[id] == nil {
		step.Kind, step.To = DeleteRecord, ""
	}
	p.add(step)
}

func (p *planner) add(step Step) {
	for _, row := range p.after[step.Student.ID] {
		p.held[seatOf(row)]--
	}
	p.held[seatOf(step.target)]++
	p.after[step.Student.ID] = []selection.Record{step.target}
	p.steps = append(p.steps, step)
}

func (p *planner) evictExcess() {
	seats := holders(p.after)
	for _, t := range p.Teachers {
		excess := len(seats[t.ID]) - max(t.Capacity, 0)
		if excess <= 0 {
			continue
		}
		slices.SortFunc(seats[t.ID], evictionOrder)
		for _, r := range seats[t.ID][:excess] {
			target := p.withoutSeat(r.Student)
			p.add(Step{
				Kind: EvictStudent, Student: p.student(r.Student), Teacher: p.teacher(t.ID),
				From: describe(*r), To: describe(target), Takes: true,
				rows: []selection.Record{*r}, target: target,
			})
		}
	}
}

// withoutSeat keeps on file a list from the running round, for placement to use.
func (c census) withoutSeat(id selection.StudentID) selection.Record {
	seated := c.Replay.of(id)
	waiting := selection.Record{Student: id, State: selection.Selecting, Choices: seated.Choices}
	if seated.Round == c.Round.ID && c.flawWithin(waiting) == nil {
		return waiting
	}
	return selection.Record{Student: id, State: selection.Init}
}

func (p *planner) recount() {
	for _, t := range p.Teachers {
		if want := t.Capacity - p.held[t.ID]; t.Remain != want {
			p.steps = append(p.steps, recountStep(t, want))
		}
	}
}

func recountStep(t selection.Teacher, want int) Step {
	return Step{Kind: RecountSeats, Teacher: Teacher{t.ID, t.Name}, From: "remain " + verbatim(t.Remain).String(), To: "remain " + verbatim(want).String()}
}

// seats lists the teachers whose seats a step may change.
func (s Step) seats() []selection.TeacherID {
	ids := []selection.TeacherID{s.Teacher.ID, seatOf(s.target)}
	for _, row := range s.rows {
		ids = append(ids, seatOf(row))
	}
	return slices.DeleteFunc(ids, func(id selection.TeacherID) bool { return id == "" })
}

func (p *planner) restoreKeys() {
	for _, repeat := range p.RepeatedTokens {
		p.steps = append(p.steps, Step{
			Kind: KeepFirstUse, Student: p.student(repeat.Student), token: repeat.Token,
			From: shortToken(repeat.Token) + " ×" + verbatim(repeat.Times).String(), To: shortToken(repeat.Token) + " ×1",
		})
	}
	for _, rows := range p.after {
		if len(rows) > 1 {
			return // no key can be added over duplicates
		}
	}
	for _, key := range p.MissingKeys {
		p.steps = append(p.steps, Step{Kind: RestoreKey, Key: key.String()})
	}
}
