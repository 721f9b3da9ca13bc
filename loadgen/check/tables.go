package check

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// checkTables recounts the final state, then adds what the service found or repaired itself.
func (c *checker) checkTables() {
	findings := c.storm.MidStorm
	if after := c.storm.After; after != nil {
		c.recount(after)
		findings = slices.Concat(findings, after.Findings)
		for _, repair := range after.Repairs {
			c.report(subjectOf(Repair, repair),
				c.say("the service repaired itself during the storm: %s", repair.Message))
		}
	}
	for _, found := range findings {
		c.report(subjectOf(Kind(found.Kind), found), found.Message)
	}
}

// subjectOf files the service's finding where the recount would, so that damage both saw is told once.
func subjectOf(kind Kind, found history.Finding) subject {
	aboutSeats := kind == Oversubscription || kind == Drift
	switch {
	case len(found.Teachers) > 0 && (aboutSeats || len(found.Students) == 0):
		return subject{kind: kind, teacher: found.Teachers[0]}
	case len(found.Students) > 0:
		return subject{kind: kind, student: found.Students[0]}
	}
	return subject{kind: kind}
}

func (c *checker) recount(audit *history.Audit) {
	held, seated := map[string]int{}, map[string]bool{}
	for _, record := range audit.Records {
		if !record.HoldsSeat() {
			continue
		}
		if seated[record.StudentID] && c.cohort.Foreign == nil { // another system may allow several
			c.report(subject{kind: Duplicate, student: record.StudentID}, c.say("holds more than one seat in the final state"))
		}
		seated[record.StudentID] = true
		held[record.TeacherID]++
	}
	for _, teacher := range audit.Teachers {
		n := held[teacher.ID]
		if n > teacher.Capacity {
			message := c.say("holds %d students on %d seats", n, teacher.Capacity)
			c.report(subject{kind: Oversubscription, teacher: teacher.ID}, message, c.lastSeatsOf(teacher.ID)...)
		}
		if teacher.Remain != teacher.Capacity-n {
			message := c.say("remain is %d, but %d seats less %d held is %d", teacher.Remain, teacher.Capacity, n, teacher.Capacity-n)
			c.report(subject{kind: Drift, teacher: teacher.ID}, message, c.lastSeatsOf(teacher.ID)...)
		}
	}
}

func (c *checker) lastSeatsOf(id string) []*history.Request {
	if t := c.index.Teacher(id); t != plan.Nobody {
		return c.seats[t].lastTaken(forever)
	}
	return nil
}
