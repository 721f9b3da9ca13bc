package check_test

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A rowSet has a bit for each pair of a student and a teacher.
type rowSet uint64

const simulatedTeachers = 3

func row(s plan.Student, t plan.Teacher) rowSet { return 1 << (int(s)*simulatedTeachers + int(t)) }

func rowsOf(s plan.Student) rowSet { return row(s, 0) * (1<<simulatedTeachers - 1) }

// An honestSystem decides one request at a time, with the harmless habits of real ones.
type honestSystem struct {
	*plan.Cohort
	// replaces lets a selection take the place of the student's other one. lenient calls
	// a repeated selection, and withdrawing nothing, a success. dropsAny ignores which teacher is left.
	replaces, lenient, dropsAny bool
}

func (h honestSystem) decide(rows rowSet, r *history.Request) (rowSet, history.Code) {
	asked, own := row(r.Student, r.Teacher), rowsOf(r.Student)
	switch {
	case r.Op == plan.Withdraw && h.dropsAny && rows&own != 0:
		return rows &^ own, history.OK
	case r.Op == plan.Withdraw && (rows&asked != 0 || h.lenient):
		return rows &^ asked, history.OK
	case r.Op == plan.Withdraw:
		return rows, history.NotHeld
	case rows&asked != 0 && h.lenient:
		return rows, history.OK
	case rows&asked != 0, h.atLimit(rows, r.Student) && !h.replaces:
		return rows, history.AlreadySelected
	case h.full(rows, r.Teacher):
		return rows, history.Full
	case h.replaces:
		return rows&^own | asked, history.OK
	}
	return rows | asked, history.OK
}

func (h honestSystem) atLimit(rows rowSet, s plan.Student) bool {
	return bits.OnesCount64(uint64(rows&rowsOf(s))) >= h.Foreign.SeatsPerStudent
}

func (h honestSystem) held(rows rowSet, t plan.Teacher) (n int) {
	for s := range h.Students {
		if rows&row(plan.Student(s), t) != 0 {
			n++
		}
	}
	return n
}

func (h honestSystem) full(rows rowSet, t plan.Teacher) bool {
	return h.held(rows, t) >= h.Teachers[t].Capacity
}

func (h honestSystem) tables(rows rowSet) *history.Audit {
	audit := &history.Audit{}
	for t, info := range h.Teachers {
		audit.Teachers = append(audit.Teachers, history.Teacher{ID: info.ID, Capacity: info.Capacity, Remain: info.Capacity - h.held(rows, plan.Teacher(t))})
		for s, id := range h.Students {
			if rows&row(plan.Student(s), plan.Teacher(t)) != 0 {
				audit.Records = append(audit.Records, history.Record{StudentID: id, TeacherID: info.ID, State: "SELECTED"})
			}
		}
	}
	return audit
}

// A simulation is a storm on an honest system, with the rows that it left.
type simulation struct {
	honestSystem
	*rand.Rand
	storm *history.Storm
	rows  rowSet
}

// simulateForeign stretches each request over up to spread ticks around its moment; moments are 10 apart.
// One in unclearOneIn has no clear answer, and takes effect at once, much later, or never.
func simulateForeign(seed uint64, students, requests, spread, unclearOneIn int) *simulation {
	m := &simulation{Rand: rand.New(rand.NewPCG(seed, 1))}
	m.drawSystem(students)
	if spread > 10 && m.IntN(4) == 0 {
		m.Foreign.Settle = 25
	}
	m.storm = &history.Storm{Plan: plan.Plan{Scenario: plan.Mixed}, Before: m.tables(0)}
	for i := range requests {
		r := history.Request{Op: plan.Select, Student: plan.Student(m.IntN(students)), Teacher: plan.Teacher(m.IntN(simulatedTeachers)), From: plan.Nobody}
		if m.IntN(3) == 0 {
			r.Op = plan.Withdraw
		}
		next, code := m.decide(m.rows, &r)
		moment := time.Duration(1000 + 10*i)
		r.Code, r.Sent, r.Answered = code, moment-m.ticks(spread), moment+m.ticks(spread)
		if early := m.ticks(int(m.Foreign.Settle) + 1); code == history.OK { // answered before it is written
			r.Sent, r.Answered = r.Sent-early, r.Answered-early
		}
		if unclearOneIn > 0 && m.IntN(unclearOneIn) == 0 {
			late := m.ticks(50)
			if r.Code, r.Sent, r.Answered = history.NoReply, r.Sent-late, r.Answered-late; m.IntN(2) == 0 {
				next = m.rows
			}
		}
		m.rows, m.storm.Requests = next, append(m.storm.Requests, r)
	}
	m.storm.After = m.tables(m.rows)
	return m
}

func (m *simulation) ticks(below int) time.Duration { return time.Duration(m.IntN(below)) }

func (m *simulation) drawSystem(students int) {
	m.Cohort = &plan.Cohort{Foreign: &plan.Foreign{SeatsPerStudent: 1 + m.IntN(3)/2, Withdraws: true, WithdrawNamesTeacher: m.IntN(2) == 0}}
	for s := range students {
		m.Students = append(m.Students, fmt.Sprint("S", s))
	}
	for t := range simulatedTeachers {
		m.Teachers = append(m.Teachers, plan.TeacherInfo{ID: fmt.Sprint("T", t), Capacity: 1 + t*students/6})
	}
	one := m.Foreign.SeatsPerStudent == 1
	m.replaces, m.lenient, m.dropsAny = one && m.IntN(3) == 0, m.IntN(2) == 0, (one || !m.Foreign.WithdrawNamesTeacher) && m.IntN(2) == 0
}

func (m *simulation) judge() check.Result { return check.Storm(m.Cohort, m.storm, selection.English) }

func (m *simulation) String() string {
	text := fmt.Sprintf("%+v %+v\n", *m.Foreign, m.Teachers)
	for _, r := range m.storm.Requests {
		text += fmt.Sprintf("%d-%d S%d %s T%d %s\n", r.Sent, r.Answered, r.Student, r.Op, r.Teacher, r.Code)
	}
	return text + fmt.Sprint(m.storm.After.Records)
}

// falsify changes one answer or one final row. The counters stay right.
func (m *simulation) falsify() {
	if m.IntN(2) == 0 {
		m.rows ^= row(plan.Student(m.IntN(len(m.Students))), plan.Teacher(m.IntN(simulatedTeachers)))
		m.storm.After = m.tables(m.rows)
		return
	}
	r, codes := &m.storm.Requests[m.IntN(len(m.storm.Requests))], []history.Code{history.OK, history.Full, history.AlreadySelected}
	if r.Op == plan.Withdraw {
		codes = []history.Code{history.OK, history.NotHeld}
	}
	r.Code = codes[m.IntN(len(codes))]
}

func TestNoHonestForeignSystemIsAccused(t *testing.T) {
	for seed := range uint64(1500) {
		m := simulateForeign(seed, 12, 200, 1+int(seed%4)*40, int(seed%3)*10)
		// Unclear requests from the start of the run are moved to an earlier storm.
		for i := 20; i >= 0; i-- {
			if r := m.storm.Requests[i]; r.Code == history.NoReply {
				m.storm.Pending = append(m.storm.Pending, history.Pending{Op: r.Op, StudentID: m.StudentID(r.Student), TeacherID: m.TeacherID(r.Teacher)})
				m.storm.Requests = slices.Delete(m.storm.Requests, i, i+1)
			}
		}
		if result := m.judge(); len(result.Findings) > 0 || seed%4 > 0 && result.Verdict != check.Clean {
			t.Fatalf("seed %d: %+v", seed, result)
		}
	}
}

func TestWhatSomeOrderExplainsIsNeverReported(t *testing.T) {
	explained := 0
	for seed := range uint64(20_000) {
		m := simulateForeign(seed, 3, 8, 1+int(seed%4)*12, int(seed%3)*5)
		if m.falsify(); !m.someOrderExplains() {
			continue
		}
		if explained++; len(m.judge().Findings) > 0 {
			t.Fatalf("seed %d: %+v\n%s", seed, m.judge().Findings, m)
		}
	}
	if explained < 2000 || explained > 18_000 {
		t.Errorf("%d of the falsified storms have an explanation, so the search or the falsifying is broken", explained)
	}
}

// The checker takes each answer by itself, so requests that overlap can hide a
// combination of answers that no order explains. They cannot hide a broken limit.
func TestWhatNoOrderExplainsIsFound(t *testing.T) {
	unexplained, missed := 0, 0
	for seed := range uint64(20_000) {
		spread, unclearOneIn := 1+int(seed%4)*12, int(seed%3)*5
		m := simulateForeign(seed, 3, 8, spread, unclearOneIn)
		if m.falsify(); m.someOrderExplains() {
			continue
		}
		if unexplained++; len(m.judge().Findings) > 0 {
			continue
		}
		missed++
		if inTurn := spread == 1 && unclearOneIn == 0 && m.Foreign.WithdrawNamesTeacher; inTurn || m.breaksALimit() {
			t.Fatalf("seed %d has no finding:\n%s", seed, m)
		}
	}
	if t.Logf("%d of %d were missed", missed, unexplained); missed*20 > unexplained {
		t.Error("that is more than one in twenty")
	}
}

func (m *simulation) breaksALimit() bool {
	for s := range m.Students {
		if bits.OnesCount64(uint64(m.rows&rowsOf(plan.Student(s)))) > m.Foreign.SeatsPerStudent {
			return true
		}
	}
	return slices.ContainsFunc(m.storm.After.Teachers, func(t history.Teacher) bool { return t.Remain < 0 })
}

func TestNoDamageToAForeignSystemsTablesIsClean(t *testing.T) {
	for seed := range uint64(300) {
		for name, damage := range map[string]func(*simulation){
			"a counter is off":          func(m *simulation) { m.storm.After.Teachers[m.IntN(simulatedTeachers)].Remain++ },
			"a capacity has changed":    func(m *simulation) { m.storm.After.Teachers[0].Capacity++ },
			"a teacher is gone":         func(m *simulation) { m.storm.After.Teachers = m.storm.After.Teachers[1:] },
			"a stranger has a seat":     func(m *simulation) { m.addRows("nobody", "T2", 1) },
			"a teacher is unknown":      func(m *simulation) { m.addRows("S0", "nobody", 1) },
			"a row is there twice":      func(m *simulation) { m.addRows("S0", "T2", 2) },
			"the tables were not read":  func(m *simulation) { m.storm.After = nil },
			"the seats were not empty":  func(m *simulation) { m.storm.Before = m.tables(row(0, 0)) },
			"the storm did not finish":  func(m *simulation) { m.storm.Unfinished = "interrupted" },
			"an eighth match no rule":   func(m *simulation) { m.blur(8, history.Unknown) },
			"no request had any answer": func(m *simulation) { m.blur(1, history.NoReply) },
		} {
			m := simulateForeign(seed, 12, 80, 40, 0)
			if damage(m); m.judge().Verdict == check.Clean {
				t.Fatalf("seed %d is clean though %s", seed, name)
			}
		}
	}
}

// addRows keeps the teacher's counter right.
func (m *simulation) addRows(student, teacher string, n int) {
	after := m.storm.After
	after.Records = append(after.Records, slices.Repeat([]history.Record{{StudentID: student, TeacherID: teacher, State: "SELECTED"}}, n)...)
	if t := m.Index().Teacher(teacher); t != plan.Nobody {
		after.Teachers[t].Remain -= n
	}
}

func (m *simulation) blur(every int, code history.Code) {
	for i := 0; i < len(m.storm.Requests); i += every {
		m.storm.Requests[i].Code = code
	}
}

func TestAnOverwrittenSelectionIsAFindingOnlyWhereASecondOneIsRefused(t *testing.T) {
	const overwritten = "0 0 10 x select A ok; 0 0 10 x select B ok; 0 20 30 y select B ok"
	foreign := *cohort
	foreign.Foreign = &plan.Foreign{SeatsPerStudent: 1}
	for requests, want := range map[string][]check.Kind{
		overwritten: nil,
		overwritten + "; 0 40 50 y select A already_selected": {check.Duplicate},
	} {
		s := storm(t, requests, "")
		s.Before = &history.Audit{}
		s.After = &history.Audit{
			Teachers: []history.Teacher{{ID: "A", Capacity: 1, Remain: 1}, {ID: "B", Capacity: 2}},
			Records:  []history.Record{{StudentID: "x", TeacherID: "B", State: "SELECTED"}, {StudentID: "y", TeacherID: "B", State: "SELECTED"}},
		}
		if got := kinds(check.Storm(&foreign, s, selection.English)); !slices.Equal(got, want) {
			t.Errorf("%s: found %v, want %v", requests, got, want)
		}
	}
}
