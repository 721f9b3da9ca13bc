// Package place seats students with teachers. It is pure: the same problem always gives the
// same placement, in whatever order its students are listed.
//
// The package knows nothing of cohorts or rounds. Teachers and topics are named by their index
// in the [Problem], and the caller has already dropped the choices that the rules forbid.
package place

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"
)

// Problem is the students without a seat and the seats left for them.
type Problem struct {
	Students []Student
	Teachers []Teacher
	// Topics is nil unless seats are given by topic.
	Topics []Topic
	// Seed decides the lottery that settles ties.
	Seed string
}

// Student is someone to be seated.
type Student struct {
	ID    string
	Major string
	Type  string
	// Grade is the grade average. A student without one comes after every student with one.
	Grade    float64
	HasGrade bool
	// Choices is the student's list, best first, with nothing named twice.
	Choices []Choice
	// Incomplete lists get only the seats that the complete ones leave.
	Incomplete bool
	// Barred lists what [Fill] must not give this student: topics if there are any, else teachers.
	Barred []int
}

// Choice is one entry of a student's list.
type Choice struct {
	Teacher, Topic int
	// Rank is the entry's place in the list as the student wrote it, from 1.
	Rank int
	// Standing is the student's place in that teacher's ranking, from 1, or 0 if unranked.
	Standing int
}

// Teacher is a supply of seats.
type Teacher struct {
	// Seats is how many are left. An oversubscribed teacher's negative count means none.
	Seats int
	// Majors lists the majors that the teacher takes; none means all.
	Majors []string
	// Quotas is the seats left for each type of student that has a quota.
	Quotas map[string]int
	// Held is how many students the teacher has already, and Minimum how many they should end with.
	Held, Minimum int
}

// Topic is a part of one teacher's seats.
type Topic struct {
	Teacher, Seats int
	// Majors and Types list whom the topic is open to; none means all.
	Majors, Types []string
}

// Nobody is the teacher of a student who was not placed.
const Nobody = -1

// Seat is what one student got.
type Seat struct {
	Teacher, Topic int
	// Rank is the rank of the choice that was met, or 0 for no seat or a seat from [Fill].
	Rank int
}

// Placement has one entry for each of [Problem.Students], in their order.
type Placement []Seat

// Empty returns the placement that seats nobody.
func Empty(p Problem) Placement {
	return slices.Repeat(Placement{{Teacher: Nobody}}, len(p.Students))
}

// ShortOfMinimum counts the seats by which the placement leaves teachers under their minimums.
func (placement Placement) ShortOfMinimum(p Problem) (seats int) {
	given := map[int]int{}
	for _, seat := range placement {
		given[seat.Teacher]++
	}
	for t, teacher := range p.Teachers {
		seats += max(teacher.Minimum-teacher.Held-given[t], 0)
	}
	return seats
}

// lottery orders the students by the SHA-256 of "seed:ID". Anyone can recompute a ticket, and
// no student's ticket depends on who else takes part.
func (p Problem) lottery() []int {
	tickets := make([][sha256.Size]byte, len(p.Students))
	order := make([]int, len(p.Students))
	for s, student := range p.Students {
		tickets[s] = sha256.Sum256([]byte(p.Seed + ":" + student.ID))
		order[s] = s
	}
	slices.SortFunc(order, func(a, b int) int { return bytes.Compare(tickets[a][:], tickets[b][:]) })
	return order
}

// merit orders the students by grade average, best first, and then by the lottery.
func (p Problem) merit() []int {
	order := p.lottery()
	slices.SortStableFunc(order, func(a, b int) int {
		x, y := &p.Students[a], &p.Students[b]
		switch {
		case x.HasGrade && y.HasGrade:
			return cmp.Compare(y.Grade, x.Grade)
		case x.HasGrade:
			return -1
		case y.HasGrade:
			return 1
		}
		return 0
	})
	return order
}

// Seats counts those that are left, but for each teacher no more than their topics have.
func (p Problem) Seats() (seats int) {
	inTopics := make([]int, len(p.Teachers))
	for _, topic := range p.Topics {
		inTopics[topic.Teacher] += max(topic.Seats, 0)
	}
	for t, teacher := range p.Teachers {
		if p.Topics == nil {
			inTopics[t] = teacher.Seats
		}
		seats += max(min(teacher.Seats, inTopics[t]), 0)
	}
	return seats
}

// A method seats some of the students, whom it is given in order, within the seats left. It writes
// their seats into the placement, and leaves the supply as it is.
type method func(left *supply, students []int, placement Placement)

// inStages applies a method to the complete lists, and then to the others on the seats left.
func inStages(p Problem, order []int, seat method) Placement {
	left, placement := newSupply(p), Empty(p)
	for _, incomplete := range []bool{false, true} {
		waiting := slices.DeleteFunc(slices.Clone(order), func(s int) bool { return p.Students[s].Incomplete != incomplete })
		// One turn is enough unless topics and quotas cross, when a method may leave a seat unused.
		for {
			waiting = slices.DeleteFunc(waiting, func(s int) bool { return placement[s].Teacher != Nobody || len(left.openChoices(s)) == 0 })
			if len(waiting) == 0 {
				break
			}
			seat(left, waiting, placement)
			left.takeAll(waiting, placement)
		}
	}
	return placement
}

func (c Choice) seat() Seat { return Seat{Teacher: c.Teacher, Topic: c.Topic, Rank: c.Rank} }
