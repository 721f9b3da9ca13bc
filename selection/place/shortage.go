package place

import (
	"maps"
	"slices"
)

// Shortage is a group of students who outnumber all the seats open to them.
type Shortage struct {
	// Majors names the group, in order. It is empty when the group is the whole problem.
	Majors   []string `json:"majors"`
	Students int      `json:"students"`
	Seats    int      `json:"seats"`
}

// Shortages reports where seats cannot suffice whatever the students choose: overall, and then
// in each group of majors that compete for too few teachers. It is empty exactly when every
// student could have a seat. Lists and bars play no part.
func Shortages(p Problem) []Shortage {
	students := map[string]int{}
	majorsOnly := Problem{Students: make([]Student, len(p.Students)), Teachers: p.Teachers}
	everyone := make([]int, len(p.Students))
	for s := range p.Students {
		students[p.Students[s].Major]++
		majorsOnly.Students[s].Major = p.Students[s].Major
		everyone[s] = s
	}
	overall := Shortage{Majors: []string{}, Students: len(p.Students)}
	for _, seats := range p.seats() {
		overall.Seats += seats
	}
	shortages := []Shortage{}
	if overall.Students > overall.Seats {
		shortages = append(shortages, overall)
	}
	for _, group := range p.rivals(shortMajors(majorsOnly, everyone)) {
		for _, major := range group.Majors {
			group.Students += students[major]
		}
		if group.Students != overall.Students || group.Seats != overall.Seats {
			shortages = append(shortages, group)
		}
	}
	return shortages
}

// shortMajors returns the majors that some best matching leaves a student of: those of the
// students left out, and of everyone whose seat the last, fruitless pass tried to free for them.
func shortMajors(p Problem, everyone []int) map[string]bool {
	f := newFiller(p, p.seats())
	left := f.seatAll(everyone)
	if len(left) == 0 {
		return nil
	}
	for t, seated := range f.seated {
		left = append(left, seated[f.untried.left[t]:]...)
	}
	short := map[string]bool{}
	for _, s := range left {
		short[p.Students[s].Major] = true
	}
	return short
}

// rivals groups the short majors that share a teacher, and counts each group's seats.
func (p Problem) rivals(short map[string]bool) []Shortage {
	majors := slices.Sorted(maps.Keys(short))
	seats := p.seats()
	teachers := newPools(p.Teachers, p.seats())
	var groups []Shortage
	for _, first := range majors {
		if !short[first] {
			continue
		}
		delete(short, first)
		group := Shortage{Majors: []string{first}}
		for i := 0; i < len(group.Majors); i++ {
			member := &Student{Major: group.Majors[i]}
			for t := teachers.draw(member); t != Nobody; t = teachers.draw(member) {
				teachers.left[t] = 0
				group.Seats += seats[t]
				takes := p.Teachers[t].Majors
				if len(takes) == 0 {
					takes = slices.Collect(maps.Keys(short))
				}
				for _, major := range takes {
					if short[major] {
						delete(short, major)
						group.Majors = append(group.Majors, major)
					}
				}
			}
		}
		slices.Sort(group.Majors)
		groups = append(groups, group)
	}
	return groups
}
