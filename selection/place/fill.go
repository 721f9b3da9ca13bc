package place

import (
	"cmp"
	"container/heap"
	"slices"
)

// Fill returns the placement with its remaining seats given to the students it left out, as
// many as limits, majors, types and bars allow. Nobody already placed moves. Students who filed a
// list come before those who did not, and the lottery orders each group. Teachers under their
// minimum are served first, and then those with the lowest share of their capacity.
//
// chose reports whether a student filed a list, which may have had no usable choice left.
func Fill(p Problem, placed Placement, chose func(student int) bool) Placement {
	seats, lottery := newSupply(p), p.lottery()
	seats.takeAll(lottery, placed)
	var choosers, others []int
	for _, s := range lottery {
		switch {
		case placed[s].Teacher != Nobody:
		case chose(s):
			choosers = append(choosers, s)
		default:
			others = append(others, s)
		}
	}
	// First find who gets a seat, and then where. Any largest set of students can be spread over
	// the teachers as evenly as any other (Mendelsohn and Dulmage), so neither aim costs the other.
	most := newMatching(seats.clone(), slices.Concat(choosers, others))
	most.seatMost(choosers)
	most.seatMost(others)
	winners := slices.DeleteFunc(lottery, func(s int) bool { return most.seats[s].Teacher == Nobody })
	best := newMatching(seats, winners)
	if best.seatEvenly(winners); best.waiting > 0 {
		best = most // only where topics and quotas cross
	}
	filled := slices.Clone(placed)
	for _, s := range winners {
		filled[s] = best.seats[s]
	}
	if p.Topics != nil && len(winners) > 0 {
		return Fill(p, filled, chose) // where topics and quotas cross, a seat may have been left unused
	}
	return filled
}

// seatMost seats as many of the students as can be. Teachers who take few majors go first, which
// keeps the seats that anyone can use for those who need them.
func (m *matching) seatMost(students []int) {
	m.admit(students)
	for _, takesAll := range []bool{false, true} {
		for t, teacher := range m.Teachers {
			for more := (len(teacher.Majors) == 0) == takesAll; more; {
				more = m.gain(t)
			}
		}
	}
}

// seatEvenly gives each next student to the teacher who most needs one and can be given one.
func (m *matching) seatEvenly(students []int) {
	m.admit(students)
	queue := &needQueue{supply: m.supply}
	for t := range m.Teachers {
		if m.left[t] > 0 {
			heap.Push(queue, t)
		}
	}
	for queue.Len() > 0 {
		if m.gain(queue.teachers[0]) {
			heap.Fix(queue, 0)
		} else {
			heap.Pop(queue)
		}
	}
}

// needQueue is a heap of teachers with the neediest on top.
type needQueue struct {
	*supply
	teachers []int
}

func (q *needQueue) Less(i, j int) bool {
	a, b := q.teachers[i], q.teachers[j]
	heldA, heldB := q.held(a), q.held(b)
	if shortA, shortB := heldA < q.Teachers[a].Minimum, heldB < q.Teachers[b].Minimum; shortA != shortB {
		return shortA
	}
	capacityA, capacityB := int64(heldA+q.left[a]), int64(heldB+q.left[b])
	return cmp.Or(cmp.Compare(int64(heldA)*capacityB, int64(heldB)*capacityA), cmp.Compare(capacityB, capacityA), cmp.Compare(a, b)) < 0
}

func (q *needQueue) Len() int      { return len(q.teachers) }
func (q *needQueue) Swap(i, j int) { q.teachers[i], q.teachers[j] = q.teachers[j], q.teachers[i] }
func (q *needQueue) Push(t any)    { q.teachers = append(q.teachers, t.(int)) }

func (q *needQueue) Pop() any {
	last := q.teachers[len(q.teachers)-1]
	q.teachers = q.teachers[:len(q.teachers)-1]
	return last
}
