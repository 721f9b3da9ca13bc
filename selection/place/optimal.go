package place

import (
	"math"
	"slices"
)

// Optimal places as many students as their lists allow and, among such placements, has the
// least sum of ranks. Teachers' rankings play no part; the lottery orders the search, and so
// picks among placements that are equally good.
//
// It is a primal-dual minimum-cost flow on a graph whose nodes are the teachers alone: a seated
// student is an edge from their teacher to each of their other choices. A phase prices every
// teacher, then seats students along all the cheapest chains of moves at once. Each phase seats
// someone at a higher cost than the last, and those costs add up to the sum of ranks, so there
// are at most √(2 × sum of ranks) phases, and a few dozen on realistic demand.
func Optimal(p Problem) Placement {
	m := newMarket(p)
	for m.reprice() {
		for m.layer() {
			m.waiting = slices.DeleteFunc(m.waiting, m.admit)
		}
	}
	placement := Empty(p)
	for t, seated := range m.seated {
		for _, b := range seated {
			placement[b.student] = Seat{Teacher: t, Rank: b.rank}
		}
	}
	return placement
}

const unreachable = math.MaxInt

// bidder is a student in the market, with the rank of the seat they hold, or 0 while waiting.
type bidder struct {
	student int
	rank    int
	choices []Choice
}

type market struct {
	seats   []int
	seated  [][]bidder
	waiting []bidder
	// price is the least that the sum of ranks must rise to bring a teacher one more student.
	price []int
	// cheapest is the lowest price of any free seat.
	cheapest int
	// depth is how many moves from a waiting student a teacher lies; chains only go deeper.
	depth []int
	// tried counts each teacher's students who have been asked to move since the last layering.
	tried []int
}

func newMarket(p Problem) *market {
	n := len(p.Teachers)
	m := &market{seats: p.seats(), seated: make([][]bidder, n), price: make([]int, n), depth: make([]int, n), tried: make([]int, n)}
	for _, s := range p.lottery() {
		if choices := p.Students[s].Choices; len(choices) > 0 {
			m.waiting = append(m.waiting, bidder{student: s, choices: choices})
		}
	}
	return m
}

// reprice finds every teacher's price by Dijkstra's algorithm and reports whether a free seat
// can be reached. A move up a list has a negative cost, but no price ever rises by less than
// the one it is reached from, so teachers are settled in the order of their rise.
func (m *market) reprice() bool {
	old := m.price
	m.price = slices.Repeat([]int{unreachable}, len(old))
	var byRise [][]int
	offer := func(b bidder, base int) {
		for _, c := range b.choices {
			if price := base + c.Rank - b.rank; price < m.price[c.Teacher] {
				m.price[c.Teacher] = price
				rise := price - old[c.Teacher]
				for len(byRise) <= rise {
					byRise = append(byRise, nil)
				}
				byRise[rise] = append(byRise[rise], c.Teacher)
			}
		}
	}
	for _, b := range m.waiting {
		offer(b, 0)
	}
	m.cheapest = unreachable
	for rise := 0; rise < len(byRise); rise++ {
		for i := 0; i < len(byRise[rise]); i++ {
			t := byRise[rise][i]
			if m.price[t]-old[t] != rise {
				continue // settled earlier, at a lower price
			}
			if len(m.seated[t]) < m.seats[t] {
				m.cheapest = min(m.cheapest, m.price[t])
			}
			for _, b := range m.seated[t] {
				offer(b, m.price[t])
			}
		}
	}
	return m.cheapest != unreachable
}

// layer sets each teacher's depth along moves that cost exactly the difference in price, and
// reports whether such moves still lead to one of the cheapest free seats.
func (m *market) layer() bool {
	clear(m.depth)
	clear(m.tried)
	var queue []int
	reach := func(b bidder, base, depth int) {
		for _, c := range b.choices {
			if m.depth[c.Teacher] == 0 && m.onCheapestChain(b, base, c) {
				m.depth[c.Teacher] = depth
				queue = append(queue, c.Teacher)
			}
		}
	}
	for _, b := range m.waiting {
		reach(b, 0, 1)
	}
	for i := 0; i < len(queue); i++ {
		t := queue[i]
		for _, b := range m.seated[t] {
			reach(b, m.price[t], m.depth[t]+1)
		}
	}
	return slices.ContainsFunc(queue, m.hasCheapestSeat)
}

func (m *market) onCheapestChain(b bidder, base int, c Choice) bool {
	return base+c.Rank-b.rank == m.price[c.Teacher]
}

func (m *market) hasCheapestSeat(t int) bool {
	return m.price[t] == m.cheapest && len(m.seated[t]) < m.seats[t]
}

func (m *market) admit(b bidder) bool { return m.move(b, 0, 1) }

// move seats b with a teacher at the given depth, if need be by moving one of that teacher's
// students deeper. base is the price of the teacher that b leaves.
func (m *market) move(b bidder, base, depth int) bool {
	for _, c := range b.choices {
		t := c.Teacher
		if m.depth[t] != depth || !m.onCheapestChain(b, base, c) {
			continue
		}
		arrival := bidder{student: b.student, rank: c.Rank, choices: b.choices}
		if m.hasCheapestSeat(t) {
			m.seated[t] = append(m.seated[t], arrival)
			return true
		}
		for m.tried[t] < len(m.seated[t]) {
			seat := &m.seated[t][m.tried[t]]
			m.tried[t]++
			if m.move(*seat, m.price[t], depth+1) {
				*seat = arrival
				return true
			}
		}
	}
	return false
}
