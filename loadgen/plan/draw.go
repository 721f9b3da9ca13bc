package plan

import (
	"cmp"
	"hash/crc64"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// A Scenario is a kind of storm, built around one race.
type Scenario string

// The scenarios.
const (
	Rush        Scenario = "rush"
	LastSeat    Scenario = "last-seat"
	Duplicates  Scenario = "duplicates"
	Tabs        Scenario = "tabs"
	Churn       Scenario = "churn"
	ConfirmRace Scenario = "confirm-race"
	Deadline    Scenario = "deadline"
	Ranked      Scenario = "ranked"
	Topics      Scenario = "topics"
	Apply       Scenario = "apply"
	Mixed       Scenario = "mixed"
	Office      Scenario = "office"
)

// Scenarios lists them all, in the order they run.
var Scenarios = []Scenario{Rush, LastSeat, Duplicates, Tabs, Churn, ConfirmRace, Deadline, Ranked, Topics, Apply, Mixed, Office}

var drawers = map[Scenario]func(*draw) (Plan, error){
	Rush:        (*draw).rush,
	LastSeat:    (*draw).lastSeat,
	Duplicates:  (*draw).duplicates,
	Tabs:        (*draw).tabs,
	Churn:       (*draw).churn,
	ConfirmRace: (*draw).confirmRace,
	Deadline:    (*draw).deadline,
	Ranked:      (*draw).ranked,
	Topics:      (*draw).topics,
	Apply:       (*draw).apply,
	Mixed:       (*draw).mixed,
	Office:      (*draw).office,
}

const (
	inventedWishes = 5
	// demandSkew is the Zipf exponent: of 300 teachers, a fifth of first wishes go to one.
	demandSkew = 1.1
)

// Options are what, besides the cohort, decides a plan.
type Options struct {
	Seed int64
	// Attempt counts from 1. A later attempt draws other people and allows more time before a deadline.
	Attempt int
	// Duration is the length of the mixed scenario.
	Duration time.Duration
	// Backups has students send all their wishes as one decision.
	Backups bool
}

// Draw plans a scenario. Its error says why the cohort cannot support it.
func Draw(scenario Scenario, c *Cohort, o Options) (Plan, error) {
	stream := crc64.Checksum([]byte(scenario), crc64.MakeTable(crc64.ISO)) + uint64(o.Attempt)
	d := &draw{Options: o, cohort: c, rand: rand.New(rand.NewPCG(uint64(o.Seed), stream)), byMajor: map[string][]Teacher{}}
	for _, t := range d.rand.Perm(len(c.Teachers)) {
		if c.Teachers[t].Capacity > 0 {
			d.teachers = append(d.teachers, Teacher(t))
		}
	}
	for _, s := range d.rand.Perm(len(c.Students)) {
		if len(d.openTo(Student(s))) > 0 {
			d.unused = append(d.unused, Student(s))
		}
	}
	if len(d.unused) == 0 {
		return Plan{}, selection.Refusef("it needs a student with an access code and a teacher with a seat for them")
	}
	if c.Foreign != nil {
		return d.foreign(scenario)
	}
	p, err := drawers[scenario](d)
	p.Scenario = scenario
	return p, err
}

// A draw is the state of drawing one plan.
type draw struct {
	Options
	cohort   *Cohort
	rand     *rand.Rand
	unused   []Student // shuffled
	teachers []Teacher // those with seats, the most wanted first
	byMajor  map[string][]Teacher
}

// take hands out up to n students who have no part yet.
func (d *draw) take(n int) []Student {
	n = min(n, len(d.unused))
	taken := d.unused[:n]
	d.unused = d.unused[n:]
	return taken
}

// takeFor is take for students whom t may accept.
func (d *draw) takeFor(t Teacher, n int) []Student {
	return d.takeWhere(n, func(s Student) bool { return d.cohort.Eligible(s, t) })
}

func (d *draw) takeWhere(n int, fits func(Student) bool) []Student {
	found := 0
	for i := 0; i < len(d.unused) && found < n; i++ {
		if fits(d.unused[i]) {
			d.unused[found], d.unused[i] = d.unused[i], d.unused[found]
			found++
		}
	}
	return d.take(found)
}

// openTo returns the teachers with seats who take the student's major.
func (d *draw) openTo(s Student) []Teacher {
	major := d.cohort.Majors[d.cohort.Students[s]]
	if _, known := d.byMajor[major]; !known {
		d.byMajor[major] = d.eligible(s, d.teachers)
	}
	return d.byMajor[major]
}

func (d *draw) eligible(s Student, pool []Teacher) []Teacher {
	return slices.DeleteFunc(slices.Clone(pool), func(t Teacher) bool { return !d.cohort.Eligible(s, t) })
}

// wishes returns the teachers of the student's real preferences, or invents some by skewed demand.
func (d *draw) wishes(s Student) []Teacher {
	if d.cohort.Wishes == nil {
		return d.skewed(d.openTo(s))
	}
	var teachers []Teacher
	for _, wish := range d.cohort.Wishes[s] {
		if t := d.cohort.TeacherOf(wish); !slices.Contains(teachers, t) {
			teachers = append(teachers, t)
		}
	}
	return teachers
}

// among picks up to n different teachers of pool, evenly.
func (d *draw) among(pool []Teacher, n int) []Teacher {
	return distinct(min(n, len(pool)), func() Teacher { return pool[d.rand.IntN(len(pool))] })
}

func distinct(n int, pick func() Teacher) []Teacher {
	picked := make([]Teacher, 0, n)
	for len(picked) < n {
		if t := pick(); !slices.Contains(picked, t) {
			picked = append(picked, t)
		}
	}
	return picked
}

func (d *draw) capacity(t Teacher) int { return d.cohort.Teachers[t].Capacity }

// smallestFirst orders teachers by how few students it takes to fill them.
func (d *draw) smallestFirst(pool []Teacher) []Teacher {
	return slices.SortedStableFunc(slices.Values(pool), func(a, b Teacher) int {
		return cmp.Compare(d.capacity(a), d.capacity(b))
	})
}

// teachersWithCodes returns the teachers with seats whom the storm can act as.
func (d *draw) teachersWithCodes() ([]Teacher, error) {
	pool := slices.DeleteFunc(slices.Clone(d.teachers), func(t Teacher) bool { return !d.cohort.Teachers[t].SignsIn })
	if len(pool) == 0 {
		return nil, selection.Refusef("it needs teachers' access codes, and the codes file has none")
	}
	return pool, nil
}

// window is the time from the reset to the deadline.
func (d *draw) window() time.Duration { return time.Second << max(d.Attempt-1, 0) }

func (d *draw) shuffle(visits []Visit) []Visit {
	d.rand.Shuffle(len(visits), func(i, j int) { visits[i], visits[j] = visits[j], visits[i] })
	return visits
}

// seat makes one visit for each student, in which they select t.
func seat(students []Student, t Teacher) []Visit {
	visits := make([]Visit, len(students))
	for i, s := range students {
		visits[i] = Visit{step(Select, s, t)}
	}
	return visits
}

func step(op Op, s Student, teachers ...Teacher) Step {
	return Step{Op: op, Student: s, Teachers: teachers}
}

func (s Step) copies(n int) Step { s.Copies = n; return s }

func (s Step) joining() Step { s.Joins = true; return s }

func (s Step) at(offset time.Duration) Step { s.At = &offset; return s }

// together makes the steps one burst.
func together(steps ...Step) Visit {
	for i := 1; i < len(steps); i++ {
		steps[i].Joins = true
	}
	return steps
}
