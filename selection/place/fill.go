package place

import "slices"

// Fill returns the placement with its remaining seats given to the students it left out, as
// many as majors and bars allow. Nobody already placed moves. Students who filed a list come
// before those who did not, the lottery orders each group, and teachers take turns.
//
// chose reports whether a student filed a list, which may have had no usable choice left.
func Fill(p Problem, placed Placement, chose func(student int) bool) Placement {
	seats := p.seats()
	var choosers, others []int
	for _, s := range p.lottery() {
		switch {
		case placed[s].Teacher != Nobody:
			seats[placed[s].Teacher]--
		case chose(s):
			choosers = append(choosers, s)
		default:
			others = append(others, s)
		}
	}
	f := newFiller(p, seats)
	f.seatAll(choosers)
	f.seatAll(others)

	filled := slices.Clone(placed)
	for t, students := range f.seated {
		for _, s := range students {
			filled[s] = Seat{Teacher: t}
		}
	}
	return filled
}

// filler finds a maximum matching of students to the seats that their majors allow. Those
// pairs are far too many to list, so it draws them from pools as it needs them.
type filler struct {
	Problem
	seated [][]int
	free   *pools
	// untried holds the taken seats whose students have not been asked to move in this pass.
	untried *pools
}

func newFiller(p Problem, seats []int) *filler {
	return &filler{Problem: p, seated: make([][]int, len(p.Teachers)), free: newPools(p.Teachers, seats)}
}

// seatAll seats as many of the students as can be, and returns the rest. A student once seated
// may change teacher but never loses the seat. Each pass takes linear time (Pothen and Fan).
func (f *filler) seatAll(students []int) []int {
	students = slices.DeleteFunc(students, f.seatFree)
	for before := -1; len(students) > 0 && len(students) != before; {
		before = len(students)
		taken := make([]int, len(f.seated))
		for t := range taken {
			taken[t] = len(f.seated[t])
		}
		f.untried = newPools(f.Teachers, taken)
		students = slices.DeleteFunc(students, f.seat)
	}
	return students
}

func (f *filler) seatFree(s int) bool {
	t := f.free.draw(&f.Students[s])
	if t != Nobody {
		f.seated[t] = append(f.seated[t], s)
	}
	return t != Nobody
}

// seat gives the student a free seat, or the seat of someone who can be seated elsewhere.
func (f *filler) seat(s int) bool {
	if f.seatFree(s) {
		return true
	}
	for {
		t := f.untried.draw(&f.Students[s])
		if t == Nobody {
			return false
		}
		if i := f.untried.left[t]; f.seat(f.seated[t][i]) {
			f.seated[t][i] = s
			return true
		}
	}
}

// pools hands out seats by major.
type pools struct {
	left []int
	// byMajor queues the teachers who name each major, and open those who take every major.
	byMajor map[string]*turns
	open    turns
}

func newPools(teachers []Teacher, seats []int) *pools {
	p := &pools{left: seats, byMajor: map[string]*turns{}}
	for t, teacher := range teachers {
		if len(teacher.Majors) == 0 {
			p.open = append(p.open, t)
		}
		for _, major := range teacher.Majors {
			if p.byMajor[major] == nil {
				p.byMajor[major] = &turns{}
			}
			*p.byMajor[major] = append(*p.byMajor[major], t)
		}
	}
	return p
}

// draw takes one seat that the student may have, and returns its teacher or Nobody. Teachers
// who name the major go first, which keeps the seats that anyone can use for those who need them.
func (p *pools) draw(s *Student) int {
	if named := p.byMajor[s.Major]; named != nil {
		if t := named.next(p.left, s.Barred); t != Nobody {
			return t
		}
	}
	return p.open.next(p.left, s.Barred)
}

// turns is a queue of teachers. Each goes to the back when asked, and drops out when full.
type turns []int

func (q *turns) next(left, barred []int) int {
	for range len(*q) {
		t := (*q)[0]
		*q = (*q)[1:]
		if left[t] <= 0 {
			continue
		}
		*q = append(*q, t)
		if !slices.Contains(barred, t) {
			left[t]--
			return t
		}
	}
	return Nobody
}
