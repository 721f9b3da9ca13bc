package check

import (
	"net/http"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// Another system has no versions to order a student's decisions. Its state is a
// set of rows: a selection adds one, which may be there already, and a withdrawal
// removes one, which may not be. Each request acts at some moment between its
// sending and its answer, a success up to the profile's settle later, and an
// unclear one at any later time or never. Only what holds under every such order is reported.

// A storm has no verdict if more than one answer in this many matches no rule. Such an answer may be an untrue one.
const unreadOneIn = 10

func (c *checker) judgeForeign() Result {
	c.gatherRequests()
	mismatch := c.mismatchOfTables()
	if mismatch == "" {
		c = c.bestExplanation()
	}
	if c.storm.After != nil && c.changedTeacher() == "" {
		c.recount(c.storm.After)
	}
	c.countForeignRaces()
	c.conclude()
	for _, problem := range []string{mismatch, c.tooManyUnclear(), c.nothingWritten()} {
		if problem != "" {
			c.result.Inconclusive, c.result.Missed = append(c.result.Inconclusive, problem), false
			c.result.Verdict = c.result.Verdict.Worse(Undetermined)
		}
	}
	return c.result
}

// bestExplanation returns the checker that holds the findings. Some systems by design let a
// selection replace the student's earlier one, and a profile does not say so, so that is tried too.
func (c *checker) bestExplanation() *checker {
	refusing := c.checkAnswers(false)
	if len(refusing.seen) == 0 || c.cohort.Foreign.SeatsPerStudent > 1 {
		return refusing
	}
	// A system that refuses a student for holding another teacher does not replace.
	replacing := c.checkAnswers(true)
	if len(replacing.seen) < len(refusing.seen) && replacing.result.Counts[FalseRefusal] <= refusing.result.Counts[FalseRefusal] {
		return replacing
	}
	return refusing
}

// checkAnswers checks every student and teacher on a fresh copy of the checker.
func (c *checker) checkAnswers(replaces bool) *checker {
	fresh := *c
	fresh.seats, fresh.seen, fresh.result = make([]seats, len(c.seats)), map[subject]bool{}, Result{Counts: map[Kind]int{}}
	rows, pending := c.finalRows(), c.pendingByStudent()
	for s := range c.byStudent {
		student := foreignStudent{checker: &fresh, student: plan.Student(s), rows: rows[s], replaces: replaces}
		student.check(pending[student.student])
	}
	fresh.checkSeats()
	return &fresh
}

// gatherRequests makes a decision of each request that may have reached the system.
func (c *checker) gatherRequests() {
	for r := range c.decidingRequests {
		if r.Code != history.NotSent {
			c.decisions = append(c.decisions, decision{Request: r, span: history.Span{From: r.Sent, To: r.Answered}})
		}
	}
	c.byStudent = make([][]*decision, len(c.cohort.Students))
	for i := range c.decisions {
		d := &c.decisions[i]
		c.byStudent[d.Student] = append(c.byStudent[d.Student], d)
	}
}

func (c *checker) pendingByStudent() map[plan.Student][]write {
	pending := map[plan.Student][]write{}
	for _, p := range c.storm.Pending {
		if s, t := c.index.Student(p.StudentID), c.index.Teacher(p.TeacherID); t != plan.Nobody {
			pending[s] = append(pending[s], write{op: p.Op, teacher: t, span: history.Span{To: forever}})
		}
	}
	return pending
}

// finalRows counts each student's rows by teacher.
func (c *checker) finalRows() []map[plan.Teacher]int {
	rows := make([]map[plan.Teacher]int, len(c.cohort.Students))
	if c.storm.After == nil {
		return rows
	}
	for _, record := range c.storm.After.Records {
		s := c.index.Student(record.StudentID)
		if rows[s] == nil {
			rows[s] = map[plan.Teacher]int{}
		}
		rows[s][c.index.Teacher(record.TeacherID)]++
	}
	return rows
}

// mismatchOfTables says why the tables cannot be held against the answers. That
// is a fault of the profile or the set-up, and must not be blamed on the system.
func (c *checker) mismatchOfTables() string {
	if len(c.storm.Before.Records) > 0 {
		return c.say("the storm did not start from empty seats")
	}
	if c.storm.After == nil {
		return ""
	}
	if id := c.changedTeacher(); id != "" {
		return c.say("teacher %q vanished or changed capacity during the storm; the teachers query must give every teacher, with all their seats as capacity", id)
	}
	for _, r := range c.storm.After.Records {
		if c.index.Student(r.StudentID) == plan.Nobody || c.index.Teacher(r.TeacherID) == plan.Nobody {
			return c.say("the selections query gives student %q with teacher %q, who are not both in the storm: it must give the IDs of the students file and the teachers query, and nobody else may use the system meanwhile", r.StudentID, r.TeacherID)
		}
	}
	return ""
}

func (c *checker) changedTeacher() string {
	capacities := map[string]int{}
	for _, t := range c.storm.After.Teachers {
		capacities[t.ID] = t.Capacity
	}
	for _, t := range c.cohort.Teachers {
		if now, listed := capacities[t.ID]; !listed || now != t.Capacity {
			return t.ID
		}
	}
	return ""
}

// busyTimes are those during which two requests of one student were in flight. Many systems refuse the second as a repeat.
func (c *checker) busyTimes(decisions []*decision) []history.Span {
	spans := make([]history.Span, len(decisions))
	for i, d := range decisions {
		spans[i] = d.span
	}
	return overlapOf(spans, 2)
}

// tooManyUnclear tells a failure, which promises nothing, from an answer that the profile cannot read.
func (c *checker) tooManyUnclear() string {
	unclear := c.count(func(d *decision) bool { return d.Code.Unclear() })
	unread := c.count(func(d *decision) bool { return d.Code == history.Unknown && d.Status < http.StatusInternalServerError })
	switch all := unclear + c.count((*decision).answered); {
	case unread*unreadOneIn > all:
		return c.say("%d of %d answers match no rule of the profile, so they were not checked; add rules to answers", unread, all)
	case 2*unclear > all:
		return c.say("%d of %d requests failed or got no reply; lower --clients", unclear, all)
	}
	return ""
}

// nothingWritten points to the profile when every selection seems lost.
func (c *checker) nothingWritten() string {
	if c.result.Counts[LostDecision] == 0 || len(c.storm.After.Records) > 0 {
		return ""
	}
	return c.say("the selections query gives no rows at all; if that is not the system's fault, check the profile's database, selections, settle and ok rule")
}

func (c *checker) countForeignRaces() {
	if c.storm.Plan.Scenario != plan.Duplicates {
		c.countRaces()
		return
	}
	c.result.Race, c.result.Races = c.say("clicks in flight with their double"), c.crossedTabs()
}
