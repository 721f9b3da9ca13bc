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
	RestoreColumn StepKind = "restore_column"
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
	// Topic and Type name the topic or the quota that is recounted, or that a student is evicted from.
	Topic selection.TopicID
	Type  string
	// Key is the unique key or the column that is restored.
	Key string
	// From and To say what changes, in the database's own words.
	From, To string
	// Takes is set where the student loses a seat or a choice, which only an
	// eviction may do.
	Takes bool

	runBy  string             // empty where the program heals by itself
	rows   []selection.Record // the student's, as the audit saw them
	target selection.Record
	limit  selection.LimitID
	edit   audit.Edit
	// mayOverfill is set where the student gets back a seat under a limit that
	// has filled up since. Only an eviction, which follows, may do so.
	mayOverfill bool
	settles     bool // the step ends a break in the student's journal
	token       selection.TokenID
}

// Plan lists the steps that mend a snapshot, which must have its Replay.
// Without evict, no step takes a seat from anyone or overfills a limit.
func Plan(s *audit.Snapshot, evict bool) []Step {
	p := planner{Census: audit.NewCensus(s), evict: evict}
	p.after = maps.Clone(p.Rows)
	for _, edit := range s.Edits {
		p.steps = append(p.steps, Step{
			Kind: RestoreColumn, Student: p.Student(edit.Student), Teacher: p.Teacher(edit.Teacher), Topic: edit.Topic,
			Key: edit.Column, From: edit.Stored, To: edit.OnRecord, edit: edit,
		})
	}
	for _, id := range p.Repairable() {
		p.mendStudent(id)
	}
	if evict {
		p.evictExcess()
	}
	for i := range p.Limits.All {
		if limit := &p.Limits.All[i]; limit.Drift() != 0 {
			p.steps = append(p.steps, recountStep(limit, limit.Capacity-limit.Held))
		}
	}
	p.restoreKeys()
	return p.steps
}

// planner follows what the steps so far would do to the rows, and to the seats counted in Limits.
type planner struct {
	audit.Census
	evict bool
	after map[selection.StudentID][]selection.Record
	steps []Step
}

func (p *planner) mendStudent(id selection.StudentID) {
	m := p.MendOf(id)
	takes := m.Takes != "" || !m.Relist.IsZero() || m.Undoes
	overfills := len(p.Limits.Overfilled(&m.Target, m.Rows)) > 0
	if !p.evict && (takes || overfills) {
		return
	}
	step := Step{
		Kind: RestoreRecord, Student: p.Student(id), From: audit.Describe(m.Rows...), To: audit.Describe(m.Target),
		Takes: takes, rows: m.Rows, target: m.Target, mayOverfill: overfills, settles: m.Settles,
	}
	if teachers := p.TeachersOf(append([]selection.Record{{Teacher: m.Takes}, m.Target}, m.Rows...)...); teachers != nil {
		step.Teacher = teachers[0]
	}
	if student := p.StudentByID[id]; student == nil {
		step.Kind, step.To = DeleteRecord, ""
	} else if stored, wrong := wrongType(student, m); wrong {
		step.From, step.To = step.From+" ("+stored+")", step.To+" ("+m.Target.Type+")"
	}
	p.add(step)
}

// wrongType finds a type, on the roster or in a row, that is not the journal's.
func wrongType(student *selection.Student, m audit.Mend) (stored string, wrong bool) {
	for _, row := range m.Rows {
		if row.Type != m.Target.Type {
			return row.Type, true
		}
	}
	return student.Type, student.Type != m.Target.Type
}

func (p *planner) add(step Step) {
	step.count(p.Limits, p.after[step.Student.ID])
	p.after[step.Student.ID] = []selection.Record{step.target}
	p.steps = append(p.steps, step)
}

// count moves the seats of rows to the step's target.
func (s Step) count(limits audit.Limits, rows []selection.Record) {
	for i := range rows {
		limits.Count(&rows[i], -1)
	}
	limits.Count(&s.target, +1)
}

// evictExcess clears topics and quotas before their teacher, since each seat that they lose is one of the teacher's too.
func (p *planner) evictExcess() {
	holders := p.Limits.Excess(p.after)
	for _, kind := range []selection.LimitKind{selection.TopicLimit, selection.QuotaLimit, selection.TeacherLimit} {
		for i := range p.Limits.All {
			if limit := &p.Limits.All[i]; limit.ID.Kind() == kind {
				p.evictFrom(limit, holders[limit])
			}
		}
	}
}

func (p *planner) evictFrom(limit *audit.Limit, holders []*selection.Record) {
	for _, r := range holders {
		if limit.Held <= limit.Capacity || audit.SeatOf(p.after[r.Student][0]) == "" {
			continue
		}
		step := limitStep(EvictStudent, limit)
		step.Student, step.Takes, step.rows, step.target = p.Student(r.Student), true, []selection.Record{*r}, p.WithoutSeat(r.Student)
		step.From, step.To = audit.Describe(*r), audit.Describe(step.target)
		p.add(step)
	}
}

func limitStep(kind StepKind, limit *audit.Limit) Step {
	return Step{Kind: kind, Teacher: limit.Teacher, Topic: limit.ID.Topic, Type: limit.Type, limit: limit.ID}
}

func recountStep(limit *audit.Limit, want int) Step {
	step := limitStep(RecountSeats, limit)
	step.From, step.To = "remain "+strconv.Itoa(limit.Remain), "remain "+strconv.Itoa(want)
	return step
}

// Where names the step's teacher, with any topic or quota.
func (s Step) Where() string {
	if part := string(s.Topic) + s.Type; part != "" {
		return s.Teacher.String() + " / " + part
	}
	return s.Teacher.String()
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
