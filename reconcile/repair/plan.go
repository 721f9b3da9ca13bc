package repair

import (
	"maps"
	"slices"
	"strconv"

	"github.com/duoselect/duoselect/reconcile/audit"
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
	Student audit.Student
	Teacher audit.Teacher
	Key     string
	// From and To say what changes, in the database's own words.
	From, To string
	// Takes is set where the student loses a seat or a choice, which only an
	// eviction may do.
	Takes bool

	runBy  string             // empty where the program heals by itself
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
func Plan(s *audit.Snapshot, evict bool) []Step {
	p := planner{Census: audit.NewCensus(s), evict: evict, held: map[selection.TeacherID]int{}}
	p.after = maps.Clone(p.Rows)
	for id, seats := range audit.Holders(p.Rows) {
		p.held[id] = len(seats)
	}
	for _, id := range p.Repairable() {
		p.mendStudent(id)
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
	audit.Census
	evict bool
	after map[selection.StudentID][]selection.Record
	held  map[selection.TeacherID]int
	steps []Step
}

func (p *planner) mendStudent(id selection.StudentID) {
	m := p.MendOf(id)
	takes := m.Takes != "" || m.Unlisted != "" || m.Undoes
	overfills := m.Gives != "" && p.held[m.Gives] >= p.TeacherByID[m.Gives].Capacity
	if !p.evict && (takes || overfills) {
		return
	}
	step := Step{
		Kind: RestoreRecord, Student: p.Student(id), From: audit.Describe(m.Rows...), To: audit.Describe(m.Target),
		Takes: takes, rows: m.Rows, target: m.Target, gives: m.Gives, mayOverfill: p.evict && overfills, settles: m.Settles,
	}
	if teachers := p.TeachersOf(append([]selection.Record{{Teacher: m.Takes}, m.Target}, m.Rows...)...); teachers != nil {
		step.Teacher = teachers[0]
	}
	if p.StudentByID[id] == nil {
		step.Kind, step.To = DeleteRecord, ""
	}
	p.add(step)
}

func (p *planner) add(step Step) {
	for _, row := range p.after[step.Student.ID] {
		p.held[audit.SeatOf(row)]--
	}
	p.held[audit.SeatOf(step.target)]++
	p.after[step.Student.ID] = []selection.Record{step.target}
	p.steps = append(p.steps, step)
}

func (p *planner) evictExcess() {
	seats := audit.Holders(p.after)
	for _, t := range p.Teachers {
		excess := len(seats[t.ID]) - max(t.Capacity, 0)
		if excess <= 0 {
			continue
		}
		slices.SortFunc(seats[t.ID], audit.EvictionOrder)
		for _, r := range seats[t.ID][:excess] {
			target := p.WithoutSeat(r.Student)
			p.add(Step{
				Kind: EvictStudent, Student: p.Student(r.Student), Teacher: p.Teacher(t.ID),
				From: audit.Describe(*r), To: audit.Describe(target), Takes: true,
				rows: []selection.Record{*r}, target: target,
			})
		}
	}
}

func (p *planner) recount() {
	for _, t := range p.Teachers {
		if want := t.Capacity - p.held[t.ID]; t.Remain != want {
			p.steps = append(p.steps, recountStep(t, want))
		}
	}
}

func recountStep(t selection.Teacher, want int) Step {
	return Step{Kind: RecountSeats, Teacher: audit.Teacher{ID: t.ID, Name: t.Name}, From: "remain " + strconv.Itoa(t.Remain), To: "remain " + strconv.Itoa(want)}
}

// seats lists the teachers whose seats a step may change.
func (s Step) seats() []selection.TeacherID {
	ids := []selection.TeacherID{s.Teacher.ID, audit.SeatOf(s.target)}
	for _, row := range s.rows {
		ids = append(ids, audit.SeatOf(row))
	}
	return slices.DeleteFunc(ids, func(id selection.TeacherID) bool { return id == "" })
}

func (p *planner) restoreKeys() {
	for _, repeat := range p.RepeatedTokens {
		p.steps = append(p.steps, Step{
			Kind: KeepFirstUse, Student: p.Student(repeat.Student), token: repeat.Token,
			From: audit.ShortToken(repeat.Token) + " ×" + strconv.Itoa(repeat.Times), To: audit.ShortToken(repeat.Token) + " ×1",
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
