package place

import (
	"cmp"
	"maps"
	"slices"
)

// Shortage is a group of students who outnumber all the seats open to them.
type Shortage struct {
	// Majors and Types name the group, in order. Each is empty where it decides no seat, and both
	// are when the group is the whole problem.
	Majors   []string `json:"majors"`
	Types    []string `json:"types,omitempty"`
	Students int      `json:"students"`
	Seats    int      `json:"seats"`
}

// Shortages reports where seats cannot suffice whatever the students choose: overall, and then
// in each group of majors and types that compete for too few seats. It is empty exactly when every
// student could have a seat, unless topics and quotas cross. Lists and bars play no part.
func Shortages(p Problem) []Shortage {
	p.Students = slices.Clone(p.Students)
	everyone := make([]int, len(p.Students))
	for s := range p.Students {
		p.Students[s].Barred, everyone[s] = nil, s
	}
	overall := Shortage{Majors: []string{}, Students: len(p.Students), Seats: p.Seats()}
	shortages := []Shortage{}
	if overall.Students > overall.Seats {
		shortages = append(shortages, overall)
	}
	m := newMatching(newSupply(p), everyone)
	m.seatMost(everyone)
	for _, group := range m.shortGroups() {
		if group.Students != overall.Students || group.Seats != overall.Seats {
			shortages = append(shortages, group)
		}
	}
	return shortages
}

// shortGroups describes each group of rivals in which a largest matching leaves someone out.
func (m *matching) shortGroups() (groups []Shortage) {
	for _, rivals := range m.rivalGroups() {
		var group Shortage
		majors, types := map[string]bool{}, map[string]bool{}
		for _, c := range rivals {
			group.Students, group.Seats = group.Students+len(c.waiting)+len(c.seated), group.Seats+len(c.seated)
			for _, s := range slices.Concat(c.waiting, c.seated) {
				majors[m.Students[s].Major], types[m.Students[s].Type] = true, true
			}
		}
		if group.Majors = []string{}; len(m.namedMajors) > 0 {
			group.Majors = slices.Sorted(maps.Keys(majors))
		}
		if len(m.namedTypes) > 0 {
			group.Types = slices.Sorted(maps.Keys(types))
		}
		groups = append(groups, group)
	}
	slices.SortFunc(groups, func(a, b Shortage) int {
		return cmp.Or(slices.Compare(a.Majors, b.Majors), slices.Compare(a.Types, b.Types))
	})
	return groups
}

// rivalGroups starts from the classes with someone left out, and joins to each class those that
// hold the seats that it could use.
func (m *matching) rivalGroups() [][]*class {
	rivals, leader := m.rivals(), map[*class]*class{}
	find := func(c *class) *class {
		for leader[c] != c {
			leader[c], c = leader[leader[c]], leader[c]
		}
		return c
	}
	var short []*class
	join := func(c *class) {
		if leader[c] == nil {
			leader[c], short = c, append(short, c)
		}
	}
	for s, c := range m.of {
		if m.seats[s].Teacher == Nobody {
			join(c)
		}
	}
	for i := 0; i < len(short); i++ {
		for _, holders := range rivals[short[i]] {
			for holder := range holders {
				join(holder)
				leader[find(holder)] = find(short[i])
			}
		}
	}
	groups := map[*class][]*class{}
	for _, c := range short {
		groups[find(c)] = append(groups[find(c)], c)
	}
	return slices.Collect(maps.Values(groups))
}

type classSet map[*class]bool

// rivals gives each class, for each pool that it is in, the classes that fill that pool's openings.
func (m *matching) rivals() map[*class][]classSet {
	holders := make([][]*class, len(m.left))
	for s, seat := range m.seats {
		for _, limit := range m.holds[s] {
			if seat.Teacher != Nobody && limit != noLimit {
				holders[limit] = append(holders[limit], m.of[s])
			}
		}
	}
	type blocked struct {
		pool  *pool
		limit int
	}
	byPool, seen := map[*pool]classSet{}, map[blocked]bool{}
	for _, o := range slices.Concat(m.openings...) {
		full := blocked{o.pool, m.firstFull(o.limits)}
		if full.limit == noLimit || seen[full] {
			continue
		}
		if seen[full] = true; byPool[o.pool] == nil {
			byPool[o.pool] = classSet{}
		}
		for _, c := range holders[full.limit] {
			byPool[o.pool][c] = true
		}
	}
	rivals := map[*class][]classSet{}
	for p, holders := range byPool {
		for _, c := range p.classes {
			rivals[c] = append(rivals[c], holders)
		}
	}
	return rivals
}
