package place

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// Stable runs student-proposing deferred acceptance. No student and teacher would both rather
// have each other than what they got, and among such placements this is every student's best.
// By topic it is the student-optimal allocation of Abraham, Irving and Manlove (2007).
//
// A teacher prefers the students they ranked, in that order, to those they did not. What a
// ranking leaves open goes by grade average, and then by the lottery.
func Stable(p Problem) Placement { return inStages(p, p.merit(), deferAcceptance) }

func deferAcceptance(seats *supply, byMerit []int, placement Placement) {
	d := deferral{supply: seats.clone(), kept: make([]shortlist, len(seats.left))}
	all := make([]*applicant, len(byMerit))
	for merit, s := range byMerit {
		all[merit] = &applicant{merit: merit, untried: seats.openChoices(s)}
		for free := []*applicant{all[merit]}; len(free) > 0; {
			next := free[len(free)-1]
			free = append(free[:len(free)-1], d.propose(next)...)
		}
	}
	for merit, a := range all {
		if a.kept != nil {
			placement[byMerit[merit]] = a.kept.seat()
		}
	}
}

type applicant struct {
	merit   int
	untried []openChoice
	kept    *proposal // nil while no teacher keeps one
}

// proposal is a student asking for one choice of their list.
type proposal struct {
	*openChoice
	from *applicant
}

func (p *proposal) worseThan(other *proposal) bool {
	standing := func(p *proposal) int { return cmp.Or(p.Standing, math.MaxInt) }
	return cmp.Or(cmp.Compare(standing(p), standing(other)), cmp.Compare(p.from.merit, other.from.merit)) > 0
}

type deferral struct {
	*supply
	kept []shortlist // under each limit
}

// propose goes down a list until a proposal is kept, and returns those whom it displaces.
func (d deferral) propose(a *applicant) (displaced []*applicant) {
	for len(a.untried) > 0 {
		p := &proposal{&a.untried[0], a}
		a.untried = a.untried[1:]
		losers, ok := d.rivals(p)
		if !ok {
			continue
		}
		for _, loser := range losers {
			d.take(loser.limits, -1)
			loser.from.kept = nil
			displaced = append(displaced, loser.from)
		}
		d.take(p.limits, 1)
		a.kept = p
		for _, limit := range p.limits {
			if limit != noLimit {
				heap.Push(&d.kept[limit], p)
			}
		}
		break
	}
	return displaced
}

// rivals lists the proposals that must go to make room for p, if p is better than each. That is
// the worst under the narrowest full limit and, only where limits cross, one more.
func (d deferral) rivals(p *proposal) (losers []*proposal, ok bool) {
	for i, limit := range p.limits {
		freed := func(loser *proposal) bool { return loser.limits[i] == limit }
		if limit == noLimit || d.left[limit] > 0 || slices.ContainsFunc(losers, freed) {
			continue
		}
		worst := d.kept[limit].worst()
		if !worst.worseThan(p) {
			return nil, false
		}
		losers = append(losers, worst)
	}
	return losers, true
}

// shortlist is a heap of proposals with the worst on top. One that was displaced under another
// limit stays in it until it reaches the top.
type shortlist []*proposal

func (l *shortlist) worst() *proposal {
	for (*l)[0].from.kept != (*l)[0] {
		heap.Pop(l)
	}
	return (*l)[0]
}

func (l *shortlist) Len() int           { return len(*l) }
func (l *shortlist) Less(i, j int) bool { return (*l)[i].worseThan((*l)[j]) }
func (l *shortlist) Swap(i, j int)      { (*l)[i], (*l)[j] = (*l)[j], (*l)[i] }
func (l *shortlist) Push(p any)         { *l = append(*l, p.(*proposal)) }

func (l *shortlist) Pop() any {
	last := (*l)[len(*l)-1]
	*l = (*l)[:len(*l)-1]
	return last
}
