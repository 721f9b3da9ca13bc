package check

import (
	"iter"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A limit is one bound on seats: a teacher's capacity, one of their quotas, or a topic's capacity.
type limit struct {
	kind history.Limit
	// owner is the teacher or the topic, and quota a position among the teacher's.
	owner plan.Choice
	quota int
}

// limitKinds has the widest first.
var limitKinds = []history.Limit{history.TeacherLimit, history.QuotaLimit, history.TopicLimit}

// limitOn returns the limit of one kind on a student's seat, if there is one.
func (c *checker) limitOn(kind history.Limit, s plan.Student, choice plan.Choice) (limit, bool) {
	teacher := c.cohort.TeacherOf(choice)
	switch {
	case choice == plan.Nobody:
		return limit{}, false
	case kind == history.TopicLimit:
		return limit{kind: kind, owner: choice}, choice != teacher
	case kind == history.QuotaLimit:
		quota := c.cohort.QuotaFor(s, teacher)
		return limit{kind, teacher, quota}, quota >= 0
	}
	return limit{kind: kind, owner: teacher}, true
}

// limitsOn yields all the limits on a student's seat, the widest first.
func (c *checker) limitsOn(s plan.Student, choice plan.Choice) iter.Seq[limit] {
	return func(yield func(limit) bool) {
		for _, kind := range limitKinds {
			if l, binds := c.limitOn(kind, s, choice); binds && !yield(l) {
				return
			}
		}
	}
}

// binds reports whether a student's seat counts under l.
func (c *checker) binds(l limit, s plan.Student, choice plan.Choice) bool {
	own, exists := c.limitOn(l.kind, s, choice)
	return exists && own == l
}

func (c *checker) allLimits() (all []limit) {
	for t, info := range c.cohort.Teachers {
		all = append(all, limit{kind: history.TeacherLimit, owner: plan.Teacher(t)})
		for quota := range info.Quotas {
			all = append(all, limit{history.QuotaLimit, plan.Teacher(t), quota})
		}
	}
	for i := range c.cohort.Topics {
		all = append(all, limit{kind: history.TopicLimit, owner: c.cohort.TopicAt(i)})
	}
	return all
}

func (c *checker) capacityOf(l limit) int {
	switch l.kind {
	case history.TopicLimit:
		return c.cohort.Topic(l.owner).Capacity
	case history.QuotaLimit:
		return c.cohort.Teachers[l.owner].Quotas[l.quota].Capacity
	default:
		return c.cohort.Teachers[l.owner].Capacity
	}
}

func (c *checker) seatsUnder(l limit) *seats {
	teacher := &c.seats[c.cohort.TeacherOf(l.owner)]
	if l.kind == history.TeacherLimit {
		return teacher
	}
	if teacher.narrower == nil {
		teacher.narrower = map[limit]*seats{}
	}
	if teacher.narrower[l] == nil {
		teacher.narrower[l] = &seats{}
	}
	return teacher.narrower[l]
}

// reportLimit files a finding under the limit's teacher, and names the topic or quota before the message.
func (c *checker) reportLimit(kind Kind, l limit, message string, proof ...*history.Request) {
	about := subject{kind: kind, teacher: c.cohort.TeacherID(l.owner)}
	switch l.kind {
	case history.TopicLimit:
		about.limit, message = l, c.say("topic %s: %s", c.cohort.TopicID(l.owner), message)
	case history.QuotaLimit:
		about.limit, message = l, c.say("the quota for %s: %s", c.cohort.Teachers[l.owner].Quotas[l.quota].Type, message)
	default:
	}
	c.report(about, message, proof...)
}
