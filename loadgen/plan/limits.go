package plan

import (
	"math/rand/v2"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// The scenarios in which a seat has three limits, and teachers take their answers back.

// contests is how many teachers get a crowd: four for each kind of limit.
const contests = 12

// A contest is more students than one teacher has seats, all bound by the same limit.
type contest struct {
	teacher  Teacher
	students []Student
	// aims are what the students ask for first, and others what they may move to.
	aims, others []Choice
}

// topics is a rush by topic. Around a few full teachers, quotas and topics students come and
// go while the teachers answer and undo. Everyone else works down their wishes, half with backups.
func (d *draw) topics() (Plan, error) {
	p := Plan{ByTopic: true}
	offers := d.offers()
	if len(offers) == 0 {
		return p, selection.Refusef("it needs approved topics with seats")
	}
	for _, c := range d.contests(d.teachers, offers, len(d.unused)/2) {
		for i, s := range c.students {
			if i < d.capacity(c.teacher) {
				p.Setup = append(p.Setup, Visit{step(Select, s, d.aim(c, s)...)})
			}
			p.Race = append(p.Race, d.comeAndGo(c, s))
		}
	}
	wishes := d.topicWishes(offers)
	for i, s := range d.take(len(d.unused)) {
		p.Race = append(p.Race, Visit{step(SignIn, s), step(ReadTopics, s), d.selectWishes(s, wishes(s), d.Backups || i%2 == 0)})
	}
	return p, nil
}

func (d *draw) comeAndGo(c contest, s Student) Visit {
	ask, move := step(Select, s, d.aim(c, s)...), step(Switch, s, d.elsewhere(c, s)...)
	undo := step(Undo, s, c.teacher)
	switch d.rand.IntN(6) {
	case 0:
		return slices.Concat(Visit{ask}, d.crossing(step(Confirm, s, c.teacher), move), d.crossing(undo, step(Withdraw, s)), Visit{ask})
	case 1:
		return slices.Concat(Visit{ask, step(Reject, s, c.teacher)}, d.crossing(undo, step(Select, s, d.elsewhere(c, s)...)))
	case 2:
		return Visit{ask, step(Reject, s, c.teacher), step(ReadMe, s), undo}
	default:
		return Visit{ask, move, step(Withdraw, s), ask}
	}
}

// apply has twice as many students as seats apply, by topic if there are topics. Their teachers
// then accept, reject and undo just as they withdraw, switch or apply again.
func (d *draw) apply() (Plan, error) {
	offers := d.offers()
	p := Plan{Apply: true, ByTopic: len(offers) > 0}
	pool, err := d.teachersWithCodes()
	if err != nil {
		return p, err
	}
	if !p.ByTopic {
		for _, t := range pool {
			offers[t] = []Choice{t}
		}
	}
	for _, c := range d.contests(pool, offers, racers) {
		for _, s := range c.students {
			p.Setup = append(p.Setup, Visit{step(Select, s, d.aim(c, s)[0])})
			p.Race = append(p.Race, append(d.answeredWhileMoving(c, s), step(Confirm, s)))
		}
	}
	if len(p.Race) == 0 {
		return p, selection.Refusef("it needs a teacher with an access code, and a student who may apply to them")
	}
	d.shuffle(p.Race)
	return p, nil
}

func (d *draw) answeredWhileMoving(c contest, s Student) Visit {
	accept, reject, undo := step(Confirm, s, c.teacher), step(Reject, s, c.teacher), step(Undo, s, c.teacher)
	move := step(Switch, s, d.elsewhere(c, s)...)
	switch d.rand.IntN(6) {
	case 0, 1:
		return append(d.crossing(accept, step(Withdraw, s)), step(Select, s, d.aim(c, s)...))
	case 2:
		return d.crossing(accept, move)
	case 3:
		return append(Visit{accept}, d.crossing(undo, move)...)
	case 4:
		return append(Visit{reject}, d.crossing(undo, step(Select, s, d.elsewhere(c, s)...))...)
	default:
		return Visit{reject, undo}
	}
}

// crossing sends two steps at once, and either may lead.
func (d *draw) crossing(a, b Step) Visit {
	if d.rand.IntN(2) == 0 {
		return together(a, b)
	}
	return together(b, a)
}

// offers are the topics with seats, of the teachers with seats.
func (d *draw) offers() map[Teacher][]Choice {
	offers := map[Teacher][]Choice{}
	for i, topic := range d.cohort.Topics {
		if topic.Capacity > 0 && d.capacity(topic.Teacher) > 0 {
			offers[topic.Teacher] = append(offers[topic.Teacher], d.cohort.TopicAt(i))
		}
	}
	return offers
}

// contests shares up to so many students among teachers of pool. They aim in turn at
// one of a teacher's quotas, at one topic, and at all of the teacher's seats.
func (d *draw) contests(pool []Teacher, offers map[Teacher][]Choice, students int) (all []contest) {
	pool = slices.DeleteFunc(d.smallestFirst(pool), func(t Teacher) bool { return len(offers[t]) == 0 })
	pool = pool[:min(len(pool), contests)]
	for i, t := range pool {
		c := contest{teacher: t, aims: offers[t], others: offers[t]}
		if neighbour := pool[(i+1)%len(pool)]; neighbour != t {
			c.others = slices.Concat(c.others, offers[neighbour])
		}
		if i%3 == 1 {
			c.aims = c.aims[:1]
		}
		oneType := i%3 == 0 && len(d.cohort.Teachers[t].Quotas) > 0
		c.students = d.takeWhere(min(students, crowd, 2*d.capacity(t)+1), func(s Student) bool {
			return len(d.eligible(s, c.aims)) > 0 && (!oneType || d.cohort.QuotaFor(s, t) == 0)
		})
		all, students = append(all, c), students-len(c.students)
	}
	return all
}

func (d *draw) aim(c contest, s Student) []Choice { return d.among(d.eligible(s, c.aims), 2) }

func (d *draw) elsewhere(c contest, s Student) []Choice { return d.among(d.eligible(s, c.others), 2) }

// topicWishes gives a student's real preferences if they are topics, or invents some by skewed demand.
func (d *draw) topicWishes(offers map[Teacher][]Choice) func(Student) []Choice {
	if slices.ContainsFunc(d.cohort.Wishes, func(list []Choice) bool { return len(list) > 0 && d.cohort.Topic(list[0]) != nil }) {
		return func(s Student) []Choice { return d.cohort.Wishes[s] }
	}
	var topics []Choice
	for _, t := range d.teachers {
		topics = append(topics, offers[t]...)
	}
	d.rand.Shuffle(len(topics), func(i, j int) { topics[i], topics[j] = topics[j], topics[i] })
	open := map[[2]string][]Choice{}
	return func(s Student) []Choice {
		id := d.cohort.Students[s]
		kind := [2]string{d.cohort.Majors[id], d.cohort.Types[id]}
		if _, known := open[kind]; !known {
			open[kind] = d.eligible(s, topics)
		}
		return d.skewed(open[kind])
	}
}

// skewed invents wishes from a pool that has the most wanted first.
func (d *draw) skewed(pool []Choice) []Choice {
	if len(pool) == 0 {
		return nil
	}
	demand := rand.NewZipf(d.rand, demandSkew, 1, uint64(len(pool)-1))
	return distinct(min(inventedWishes, len(pool)), func() Choice { return pool[demand.Uint64()] })
}

// selectWishes leaves out of backups what the student may not ask for, since one such would refuse them all.
func (d *draw) selectWishes(s Student, wishes []Choice, backups bool) Step {
	if !backups {
		return step(Select, s, wishes...)
	}
	return Step{Op: Select, Student: s, Teachers: d.eligible(s, wishes), Backups: true}
}
