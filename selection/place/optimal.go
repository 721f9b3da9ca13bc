package place

import (
	"cmp"
	"slices"
)

// Optimal seeks, in this order: the most students placed, the fewest seats short of teachers'
// minimums, and the least sum of ranks. Teachers' rankings play no part; the lottery orders the
// search, and so picks among placements that are equally good.
func Optimal(p Problem) Placement { return inStages(p, p.lottery(), minimiseCost) }

// mostSolves bounds the time spent where topics and quotas cross.
const mostSolves = 4

// minimiseCost is exact where the limits nest. Where they cross, the market cannot see every
// quota. Each that it overfills is then kept for its best-ranked students, and it runs again.
func minimiseCost(seats *supply, students []int, placement Placement) {
	lists := make([][]openChoice, len(students))
	for i, s := range students {
		lists[i] = seats.openChoices(s)
	}
	var got []*openChoice
	for range mostSolves {
		got = newMarket(seats, lists).solve()
		overfilled := trim(seats.clone(), got)
		if len(overfilled) == 0 {
			break
		}
		for i, list := range lists {
			lists[i] = slices.DeleteFunc(slices.Clone(list), func(c openChoice) bool {
				quota := c.limits[quotaLimit]
				return overfilled[quota] && (got[i] == nil || got[i].limits[quotaLimit] != quota)
			})
		}
	}
	for i, choice := range got {
		if choice != nil {
			placement[students[i]] = choice.seat()
		}
	}
}

// trim drops the worst-ranked choices that pass a quota, and returns those quotas.
func trim(seats *supply, got []*openChoice) (overfilled map[int]bool) {
	var seated []int
	for i, choice := range got {
		if choice != nil {
			seated = append(seated, i)
		}
	}
	slices.SortStableFunc(seated, func(a, b int) int { return cmp.Compare(got[a].Rank, got[b].Rank) })
	overfilled = map[int]bool{}
	for _, i := range seated {
		if l := got[i].limits; seats.hasRoom(l) {
			seats.take(l, 1)
		} else {
			overfilled[l[quotaLimit]], got[i] = true, nil
		}
	}
	return overfilled
}
