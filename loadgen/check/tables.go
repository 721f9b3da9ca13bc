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
		c.recountNarrower(after)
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
		c.checkCounter(held[teacher.ID], teacher.Capacity, teacher.Remain, func(kind Kind, message string) {
			c.report(subject{kind: kind, teacher: teacher.ID}, message, c.lastSeatsOf(teacher.ID)...)
		})
	}
}

// recountNarrower does for quotas and topics what recount does for teachers.
func (c *checker) recountNarrower(audit *history.Audit) {
	held := map[limit]int{}
	for _, record := range audit.Records {
		if s := c.index.Student(record.StudentID); record.HoldsSeat() && s != plan.Nobody {
			for l := range c.limitsOn(s, c.index.Choice(record.TeacherID, record.TopicID)) {
				held[l]++
			}
		}
	}
	check := func(l limit, capacity, remain int) {
		c.checkCounter(held[l], capacity, remain, func(kind Kind, message string) {
			c.reportLimit(kind, l, message, c.seatsUnder(l).lastTaken(forever)...)
		})
	}
	for _, teacher := range audit.Teachers {
		t := c.index.Teacher(teacher.ID)
		for i, quota := range teacher.Quotas {
			if t != plan.Nobody && i < len(c.cohort.Teachers[t].Quotas) {
				check(limit{history.QuotaLimit, t, i}, quota.Capacity, quota.Remain)
			}
		}
	}
	for _, topic := range audit.Topics {
		if choice := c.index.Choice(topic.TeacherID, topic.ID); choice != plan.Nobody {
			check(limit{kind: history.TopicLimit, owner: choice}, topic.Capacity, topic.Remain)
		}
	}
}

func (c *checker) checkCounter(held, capacity, remain int, report func(Kind, string)) {
	if held > capacity {
		report(Oversubscription, c.say("holds %d students on %d seats", held, capacity))
	}
	if remain != capacity-held {
		report(Drift, c.say("remain is %d, but %d seats less %d held is %d", remain, capacity, held, capacity-held))
	}
}

func (c *checker) lastSeatsOf(id string) []*history.Request {
	if t := c.index.Teacher(id); t != plan.Nobody {
		return c.seats[t].lastTaken(forever)
	}
	return nil
}
