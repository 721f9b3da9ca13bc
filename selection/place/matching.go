package place

import "slices"

// matching gives students any seats that are open to them. It grows from the teachers' side: a
// teacher gains a waiting student, or takes one from a teacher who can gain another in turn. So
// no student loses a seat, and no teacher's number falls.
type matching struct {
	*supply
	*classes
	openings [][]opening // by teacher
	// next is the opening of each teacher to try first, so that they take turns.
	next    []int
	seats   Placement
	holds   []limits // by student
	ticket  []int    // by student: their place in the order of admission
	tickets int
	waiting int
	// The classes and pools in which students have been asked to move since the last new search.
	askedClasses []*class
	askedPools   []*pool
}

// newMatching is ready for the students, none of whom is admitted yet.
func newMatching(seats *supply, students []int) *matching {
	m := &matching{
		supply: seats, classes: classify(seats.Problem, students), next: make([]int, len(seats.Teachers)),
		seats: Empty(seats.Problem), holds: make([]limits, len(seats.Students)), ticket: make([]int, len(seats.Students)),
	}
	m.openings = m.classes.openings(seats)
	return m
}

// admit adds students to those who wait, after them and in order.
func (m *matching) admit(students []int) {
	for _, s := range students {
		m.ticket[s], m.tickets = m.tickets, m.tickets+1
		m.of[s].waiting = append(m.of[s].waiting, s)
	}
	m.waiting += len(students)
	m.forgetAsked()
	for _, byMajor := range m.byType {
		for _, c := range byMajor {
			c.settled, c.tried = 0, 0
		}
	}
}

// gain gives a teacher one more student, if that can be done.
func (m *matching) gain(t int) bool {
	if m.waiting == 0 || m.left[t] == 0 {
		return false
	}
	// Searches skip the students whom earlier ones asked, which keeps many of them linear in all
	// (Pothen and Fan). Only a search that skipped nobody proves that there is no way.
	if skips := len(m.askedClasses) > 0; skips && m.recruit(t) {
		return true
	}
	m.forgetAsked()
	if m.recruit(t) {
		return true
	}
	for _, c := range m.askedClasses {
		c.settled = c.tried // no waiting student can be reached through these, now or later
	}
	m.forgetAsked()
	return false
}

func (m *matching) forgetAsked() {
	for _, c := range m.askedClasses {
		c.tried = c.settled
	}
	for _, p := range m.askedPools {
		p.tried = 0
	}
	m.askedClasses, m.askedPools = m.askedClasses[:0], m.askedPools[:0]
}

func (m *matching) recruit(t int) bool {
	openings := m.openings[t]
	for _, find := range [...]func(*opening) bool{m.seatWaiting, m.seatTaken} {
		for i, first := 0, m.next[t]; i < len(openings); i++ {
			if o := &openings[(first+i)%len(openings)]; m.hasRoom(o.limits) && find(o) {
				m.next[t] = (first + i + 1) % len(openings)
				return true
			}
		}
	}
	return false
}

func (m *matching) firstAllowed(students []int, o *opening) int {
	return slices.IndexFunc(students, func(s int) bool { return !slices.Contains(m.Students[s].Barred, o.id()) })
}

// seatWaiting gives an opening to the first admitted of the waiting students who may have it.
func (m *matching) seatWaiting(o *opening) bool {
	var from *class
	var at int
	for _, c := range o.pool.classes {
		if i := m.firstAllowed(c.waiting, o); i >= 0 && (from == nil || m.ticket[c.waiting[i]] < m.ticket[from.waiting[at]]) {
			from, at = c, i
		}
	}
	if from == nil {
		return false
	}
	s := from.waiting[at]
	copy(from.waiting[1:], from.waiting[:at])
	from.waiting, from.seated = from.waiting[1:], append(from.seated, s)
	m.waiting--
	m.give(s, o.seat, o.limits)
	return true
}

// seatTaken gives an opening to a seated student whose teacher can gain another.
func (m *matching) seatTaken(o *opening) bool {
	p := o.pool
	for i := p.tried; i < len(p.classes); i = max(i+1, p.tried) {
		c := p.classes[i]
		for s, ok := m.ask(c, o); ok; s, ok = m.ask(c, o) {
			seat, holds := m.seats[s], m.holds[s]
			m.give(s, o.seat, o.limits)
			if m.recruit(seat.Teacher) {
				return true
			}
			m.give(s, seat, holds)
		}
		if i == p.tried && c.tried == len(c.seated) {
			if p.tried++; p.tried == 1 {
				m.askedPools = append(m.askedPools, p)
			}
		}
	}
	return false
}

// ask picks a seated student of the class who may have the opening and has not been asked to move.
func (m *matching) ask(c *class, o *opening) (student int, ok bool) {
	untried := c.seated[c.tried:]
	i := m.firstAllowed(untried, o)
	if i < 0 {
		return 0, false
	}
	if c.tried == c.settled {
		m.askedClasses = append(m.askedClasses, c)
	}
	untried[0], untried[i] = untried[i], untried[0]
	c.tried++
	return untried[0], true
}

// give moves a student to a seat, from the one that they hold if any.
func (m *matching) give(s int, seat Seat, l limits) {
	if m.seats[s].Teacher != Nobody {
		m.take(m.holds[s], -1)
	}
	m.seats[s], m.holds[s] = seat, l
	m.take(l, 1)
}
