package place

import (
	"container/heap"
	"math"
)

// Stable runs student-proposing deferred acceptance. No student and teacher would both rather
// have each other than what they got, and among such placements this is every student's best.
//
// A teacher prefers the students they ranked, in that order, to those they did not. What a
// ranking leaves open goes by grade average, and then by the lottery.
func Stable(p Problem) Placement {
	placement := Empty(p)
	seats := p.seats()
	kept := make([]shortlist, len(p.Teachers))
	for merit, s := range p.merit() {
		// An offer that displaces someone is followed at once by that student's next offer.
		for turn := (offer{student: s, merit: merit}); turn.choice < len(p.Students[turn.student].Choices); turn.choice++ {
			choice := p.Students[turn.student].Choices[turn.choice]
			turn.standing = choice.Standing
			if turn.standing == 0 {
				turn.standing = math.MaxInt
			}
			list := &kept[choice.Teacher]
			if list.Len() < seats[choice.Teacher] {
				heap.Push(list, turn)
				break
			}
			turn = list.displace(turn)
		}
	}
	for t, list := range kept {
		for _, o := range list {
			placement[o.student] = Seat{Teacher: t, Rank: p.Students[o.student].Choices[o.choice].Rank}
		}
	}
	return placement
}

// offer is a student asking the teacher at one position of their list.
type offer struct {
	student, choice int
	standing, merit int
}

func (o offer) worseThan(other offer) bool {
	if o.standing != other.standing {
		return o.standing > other.standing
	}
	return o.merit > other.merit
}

// shortlist is a heap of the offers that a teacher keeps, with the worst on top.
type shortlist []offer

// displace puts an offer to a full teacher and returns the one that is turned away.
func (l *shortlist) displace(o offer) offer {
	if len(*l) > 0 && (*l)[0].worseThan(o) {
		o, (*l)[0] = (*l)[0], o
		heap.Fix(l, 0)
	}
	return o
}

func (l *shortlist) Len() int           { return len(*l) }
func (l *shortlist) Less(i, j int) bool { return (*l)[i].worseThan((*l)[j]) }
func (l *shortlist) Swap(i, j int)      { (*l)[i], (*l)[j] = (*l)[j], (*l)[i] }
func (l *shortlist) Push(o any)         { *l = append(*l, o.(offer)) }

func (l *shortlist) Pop() any {
	last := (*l)[len(*l)-1]
	*l = (*l)[:len(*l)-1]
	return last
}
