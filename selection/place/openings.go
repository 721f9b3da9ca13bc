package place

import (
	"maps"
	"slices"
	"strings"
)

// A class is the students to whom the same seats are open, bars apart. The pairs of a student and
// a seat that is open to them are far too many to list, so a matching goes by classes.
type class struct {
	waiting, seated []int
	// The first settled of seated can never move again, and the first tried have been asked to.
	settled, tried int
}

// A pool is the classes of one type that share a set of majors. Many openings share one.
type pool struct {
	classes []*class
	// tried counts the first classes in which every seated student has been asked to move.
	tried int
}

// An opening is a teacher or topic, as it is offered to one type of student.
type opening struct {
	seat   Seat
	limits limits
	pool   *pool
}

// id is the opening's name in [Student.Barred].
func (o *opening) id() int {
	if o.limits[topicLimit] != noLimit {
		return o.seat.Topic
	}
	return o.seat.Teacher
}

// classes sorts students by type and major. What no teacher or topic names counts as one.
type classes struct {
	byType map[string]map[string]*class
	of     []*class // by student
	pools  map[[2]string]*pool

	namedMajors, namedTypes map[string]bool
}

// unnamed stands for every major or type that nothing names. No roster can hold it.
const unnamed = "\x00"

func classify(p Problem, students []int) *classes {
	c := &classes{
		byType: map[string]map[string]*class{}, of: make([]*class, len(p.Students)), pools: map[[2]string]*pool{},
		namedMajors: map[string]bool{}, namedTypes: map[string]bool{},
	}
	name := func(named map[string]bool, names []string) {
		for _, name := range names {
			named[name] = true
		}
	}
	for _, teacher := range p.Teachers {
		name(c.namedMajors, teacher.Majors)
		name(c.namedTypes, slices.Collect(maps.Keys(teacher.Quotas)))
	}
	for _, topic := range p.Topics {
		name(c.namedMajors, topic.Majors)
		name(c.namedTypes, topic.Types)
	}
	key := func(named map[string]bool, name string) string {
		if named[name] {
			return name
		}
		return unnamed
	}
	for _, s := range students {
		studentType, major := key(c.namedTypes, p.Students[s].Type), key(c.namedMajors, p.Students[s].Major)
		if c.byType[studentType] == nil {
			c.byType[studentType] = map[string]*class{}
		}
		if c.byType[studentType][major] == nil {
			c.byType[studentType][major] = &class{}
		}
		c.of[s] = c.byType[studentType][major]
	}
	return c
}

// openings lists each teacher's that have room and are open to someone.
func (c *classes) openings(seats *supply) [][]opening {
	all, types := make([][]opening, len(seats.Teachers)), slices.Sorted(maps.Keys(c.byType))
	offer := func(seat Seat, majors, onlyTypes []string) {
		for _, studentType := range types {
			l := seats.limitsOf(seat, studentType)
			if !seats.hasRoom(l) || (len(onlyTypes) > 0 && !slices.Contains(onlyTypes, studentType)) {
				continue
			}
			if pool := c.pool(studentType, majors); len(pool.classes) > 0 {
				all[seat.Teacher] = append(all[seat.Teacher], opening{seat, l, pool})
			}
		}
	}
	for t, teacher := range seats.Teachers {
		if seats.Topics == nil {
			offer(Seat{Teacher: t}, teacher.Majors, nil)
		}
	}
	for i, topic := range seats.Topics {
		if majors, ok := inBoth(seats.Teachers[topic.Teacher].Majors, topic.Majors); ok {
			offer(Seat{Teacher: topic.Teacher, Topic: i}, majors, topic.Types)
		}
	}
	return all
}

// inBoth intersects two lists of majors, of which an empty one means all.
func inBoth(a, b []string) (both []string, ok bool) {
	if len(a) == 0 || len(b) == 0 {
		return slices.Concat(a, b), true
	}
	both = slices.DeleteFunc(slices.Clone(a), func(major string) bool { return !slices.Contains(b, major) })
	return both, len(both) > 0
}

func (c *classes) pool(studentType string, majors []string) *pool {
	key := [2]string{studentType, strings.Join(majors, unnamed)}
	if c.pools[key] == nil {
		if len(majors) == 0 {
			majors = slices.Sorted(maps.Keys(c.byType[studentType]))
		}
		c.pools[key] = &pool{}
		for _, major := range majors {
			if class, ok := c.byType[studentType][major]; ok {
				c.pools[key].classes = append(c.pools[key].classes, class)
			}
		}
	}
	return c.pools[key]
}
