package place

import (
	"math"
	"slices"
)

// market is a primal-dual minimum-cost flow on a graph whose nodes are the limits alone. A seated
// student is an edge from their narrowest limit to that of each other choice. Free edges lead up
// from a limit with room to the next wider one, and down to each narrower one that is in use.
//
// A phase prices every limit, then seats students along all the cheapest chains of moves at once.
// Each phase seats someone at a higher cost than the last, and those costs add up to the sum of
// ranks, so the phases number about its square root at most, and a few dozen on realistic demand.
type market struct {
	nodes   []node
	labels  []label // apart from the nodes, so that those which every edge reads fit in the cache
	waiting []bidder
	lists   [][]openChoice
	// cheapest is the lowest cost of any free seat.
	cheapest int32
	queue    []int32 // kept from one layering to the next
}

type node struct {
	seats, used int
	wanted      int // seats that a teacher is short of their minimum
	wider       int32
	narrower    []int32
	seated      []bidder
	// How many of seated and narrower have been tried since the last layering.
	triedSeated, triedNarrower int
}

type label struct {
	// price is the least that the sum of ranks must rise to bring this limit one more student.
	price int32
	// depth is how many edges from a waiting student the node lies; chains only go deeper.
	depth int32
}

// bidder is a student in the market, with the rank of the seat they hold, or 0 while waiting.
type bidder struct {
	student, rank int32
	bids          []bid
}

type bid struct{ node, rank int32 }

const (
	unreachable = math.MaxInt32
	// pastMinimum outweighs the price of any chain.
	pastMinimum = math.MaxInt32 / 2
)

func newMarket(seats *supply, lists [][]openChoice) *market {
	m := &market{nodes: make([]node, len(seats.left)), labels: make([]label, len(seats.left)), lists: lists}
	wider, _ := seats.nest(lists)
	for n, above := range wider {
		m.nodes[n].seats, m.nodes[n].wider = seats.left[n], int32(above)
		if above != noLimit {
			m.nodes[above].narrower = append(m.nodes[above].narrower, int32(n))
		}
	}
	for t, teacher := range seats.Teachers {
		m.nodes[t].wanted = teacher.Minimum - seats.held(t)
	}
	for student, list := range lists {
		b := bidder{student: int32(student), bids: make([]bid, len(list))}
		for i, choice := range list {
			b.bids[i] = bid{int32(choice.narrowest()), int32(choice.Rank)}
		}
		m.waiting = append(m.waiting, b)
	}
	return m
}

func (c openChoice) narrowest() int {
	return c.limits[slices.IndexFunc(c.limits[:], func(limit int) bool { return limit != noLimit })]
}

// solve returns the choice that each list got, or nil.
func (m *market) solve() []*openChoice {
	for m.reprice() {
		for m.layer() {
			m.waiting = slices.DeleteFunc(m.waiting, func(b bidder) bool { return m.move(b, 0, 1) })
		}
	}
	got := make([]*openChoice, len(m.lists))
	for n := range m.nodes {
		for _, b := range m.nodes[n].seated {
			got[b.student] = &m.lists[b.student][slices.Index(b.bids, bid{int32(n), b.rank})]
		}
	}
	return got
}

// cost is that of ending a chain with a free seat of this teacher.
func (m *market) cost(at int32) int32 {
	switch n := &m.nodes[at]; {
	case n.wider != noLimit || n.used == n.seats:
		return unreachable
	case n.used < n.wanted:
		return m.labels[at].price
	}
	return m.labels[at].price + pastMinimum
}

// edges visits all that leads from a node, with the price at which it arrives.
func (m *market) edges(from int32, visit func(to, price int32)) {
	n, price := &m.nodes[from], m.labels[from].price
	moves(n.seated, price, visit)
	if n.wider != noLimit && n.used < n.seats {
		visit(n.wider, price)
	}
	for _, below := range n.narrower {
		if m.nodes[below].used > 0 {
			visit(below, price)
		}
	}
}

// moves visits each bid of some students, who are at a node of the price base.
func moves(bidders []bidder, base int32, visit func(to, price int32)) {
	for _, b := range bidders {
		for _, bid := range b.bids {
			visit(bid.node, base+bid.rank-b.rank)
		}
	}
}

// reprice finds every price by Dijkstra's algorithm and reports whether a free seat can be
// reached. A move up a list has a negative cost, but no price ever rises by less than the one it
// is reached from, so nodes are settled in the order of their rise.
func (m *market) reprice() bool {
	old := m.labels
	m.labels = slices.Repeat([]label{{price: unreachable}}, len(old))
	var byRise [][]int32
	offer := func(n, price int32) {
		if price < m.labels[n].price {
			m.labels[n].price = price
			rise := int(price - old[n].price)
			for len(byRise) <= rise {
				byRise = append(byRise, nil)
			}
			byRise[rise] = append(byRise[rise], n)
		}
	}
	moves(m.waiting, 0, offer)
	m.cheapest = unreachable
	for rise := 0; rise < len(byRise); rise++ {
		for i := 0; i < len(byRise[rise]); i++ {
			// A node that was settled earlier, at a lower price, is in two lists.
			if n := byRise[rise][i]; int(m.labels[n].price-old[n].price) == rise {
				m.cheapest = min(m.cheapest, m.cost(n))
				m.edges(n, offer)
			}
		}
	}
	return m.cheapest != unreachable
}

// layer sets each node's depth along edges that cost exactly the difference in price, and
// reports whether such edges still lead to one of the cheapest free seats.
func (m *market) layer() (found bool) {
	for n := range m.labels {
		m.labels[n].depth = 0
	}
	queue, depth := m.queue[:0], int32(1)
	reach := func(n, price int32) {
		if m.labels[n] == (label{price: price}) {
			m.labels[n].depth = depth
			queue = append(queue, n)
		}
	}
	moves(m.waiting, 0, reach)
	for i := 0; i < len(queue); i++ {
		n := queue[i]
		m.nodes[n].triedSeated, m.nodes[n].triedNarrower = 0, 0
		found, depth = found || m.cost(n) == m.cheapest, m.labels[n].depth+1
		m.edges(n, reach)
	}
	m.queue = queue
	return found
}

// move seats b at a node of the given depth. base is the price of the node that b leaves.
func (m *market) move(b bidder, base, depth int32) bool {
	for _, bid := range b.bids {
		if m.labels[bid.node] != (label{base + bid.rank - b.rank, depth}) {
			continue
		}
		n, arrival := &m.nodes[bid.node], bidder{student: b.student, rank: bid.rank, bids: b.bids}
		switch vacated, ok := m.makeRoom(bid.node); {
		case !ok:
			continue
		case vacated:
			n.seated[n.triedSeated-1] = arrival
		default:
			n.seated = append(n.seated, arrival)
		}
		return true
	}
	return false
}

// makeRoom lets a node take one more student, by a free seat or by sending one deeper. vacated
// says that the last student tried has left the node.
func (m *market) makeRoom(at int32) (vacated, ok bool) {
	n, next := &m.nodes[at], label{m.labels[at].price, m.labels[at].depth + 1}
	if m.cost(at) == m.cheapest || (n.wider != noLimit && n.used < n.seats && m.labels[n.wider] == next && m.passTo(n.wider)) {
		n.used++
		return false, true
	}
	for n.triedSeated < len(n.seated) {
		n.triedSeated++
		if m.move(n.seated[n.triedSeated-1], next.price, next.depth) {
			return true, true
		}
	}
	for ; n.triedNarrower < len(n.narrower); n.triedNarrower++ {
		if below := n.narrower[n.triedNarrower]; m.labels[below] == next && m.nodes[below].used > 0 && m.passTo(below) {
			m.nodes[below].used--
			return false, true
		}
	}
	return false, false
}

// passTo makes room along a free edge, where no student arrives to take a vacated place.
func (m *market) passTo(at int32) bool {
	vacated, ok := m.makeRoom(at)
	if n := &m.nodes[at]; vacated {
		last := len(n.seated) - 1
		n.triedSeated--
		n.seated[n.triedSeated], n.seated = n.seated[last], n.seated[:last]
	}
	return ok
}
