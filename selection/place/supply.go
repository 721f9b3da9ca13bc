package place

import (
	"maps"
	"slices"
)

// supply counts the seats left under every limit. Limits are numbered: the teachers first, then
// the topics, then the quotas.
type supply struct {
	Problem
	left []int
	// quotas numbers each teacher's quotas by type.
	quotas []map[string]int
}

// limits are those that one seat counts against, narrowest first. A seat may lack the first two.
type limits [3]int

const (
	topicLimit = iota
	quotaLimit
	teacherLimit

	noLimit = -1
)

func newSupply(p Problem) *supply {
	s := &supply{Problem: p, quotas: make([]map[string]int, len(p.Teachers))}
	for _, teacher := range p.Teachers {
		s.left = append(s.left, max(teacher.Seats, 0))
	}
	for _, topic := range p.Topics {
		s.left = append(s.left, max(topic.Seats, 0))
	}
	for t, teacher := range p.Teachers {
		s.quotas[t] = make(map[string]int, len(teacher.Quotas))
		for _, studentType := range slices.Sorted(maps.Keys(teacher.Quotas)) {
			s.quotas[t][studentType] = len(s.left)
			s.left = append(s.left, max(teacher.Quotas[studentType], 0))
		}
	}
	return s
}

func (s *supply) clone() *supply { return &supply{s.Problem, slices.Clone(s.left), s.quotas} }

func (s *supply) limitsOf(seat Seat, studentType string) limits {
	l := limits{topicLimit: noLimit, quotaLimit: noLimit, teacherLimit: seat.Teacher}
	if s.Topics != nil {
		l[topicLimit] = len(s.Teachers) + seat.Topic
	}
	if quota, ok := s.quotas[seat.Teacher][studentType]; ok {
		l[quotaLimit] = quota
	}
	return l
}

// firstFull is the narrowest of the limits that has no seat left, or noLimit.
func (s *supply) firstFull(l limits) int {
	for _, limit := range l {
		if limit != noLimit && s.left[limit] == 0 {
			return limit
		}
	}
	return noLimit
}

func (s *supply) hasRoom(l limits) bool { return s.firstFull(l) == noLimit }

// take uses up n seats, or gives seats back if n is negative.
func (s *supply) take(l limits, n int) {
	for _, limit := range l {
		if limit != noLimit {
			s.left[limit] -= n
		}
	}
}

func (s *supply) takeAll(students []int, placement Placement) {
	for _, student := range students {
		if seat := placement[student]; seat.Teacher != Nobody {
			s.take(s.limitsOf(seat, s.Students[student].Type), 1)
		}
	}
}

// held is how many students a teacher has by now.
func (s *supply) held(t int) int {
	return s.Teachers[t].Held + max(s.Teachers[t].Seats, 0) - s.left[t]
}

// openChoice is a choice that has a seat for its student.
type openChoice struct {
	Choice
	limits limits
}

func (s *supply) openChoices(student int) []openChoice {
	open := make([]openChoice, 0, len(s.Students[student].Choices))
	for _, choice := range s.Students[student].Choices {
		if l := s.limitsOf(choice.seat(), s.Students[student].Type); s.hasRoom(l) {
			open = append(open, openChoice{choice, l})
		}
	}
	return open
}

// Crossed reports whether topics and quotas cross: some topic is on the lists of students who
// count against different quotas. No quick method is then known that is sure to find the best
// placement. Every limit still holds.
func Crossed(p Problem) bool {
	s := newSupply(p)
	lists := make([][]openChoice, len(p.Students))
	for student := range lists {
		lists[student] = s.openChoices(student)
	}
	_, crossed := s.nest(lists)
	return crossed
}

// nest gives each limit the next wider one that all its seats count against, or noLimit for a
// teacher. A topic that crosses quotas lies directly under its teacher.
func (s *supply) nest(lists [][]openChoice) (wider []int, crossed bool) {
	wider = slices.Repeat([]int{noLimit}, len(s.left))
	for _, list := range lists {
		for _, choice := range list {
			topic, above := choice.limits[topicLimit], choice.Teacher
			if quota := choice.limits[quotaLimit]; quota != noLimit {
				wider[quota], above = choice.Teacher, quota
			}
			switch {
			case topic == noLimit:
			case wider[topic] == noLimit:
				wider[topic] = above
			case wider[topic] != above:
				wider[topic], crossed = choice.Teacher, true
			}
		}
	}
	return wider, crossed
}
