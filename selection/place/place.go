// Package place seats students with teachers. It is pure: the same problem always gives the
// same placement, in whatever order its students are listed.
//
// The package knows nothing of cohorts or rounds. Teachers are named by their index in
// [Problem.Teachers], and the caller has already dropped the choices that the rules forbid.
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
	// Seed decides the lottery that settles ties.
	Seed string
}

// Student is someone to be seated.
type Student struct {
	ID    string
	Major string
	// Grade is the grade average. A student without one comes after every student with one.
	Grade    float64
	HasGrade bool
	// Choices is the student's list, best first, each teacher at most once.
	Choices []Choice
	// Barred lists the teachers that [Fill] must not give this student.
	Barred []int
}

// Choice is one entry of a student's list.
type Choice struct {
	Teacher int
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
}

// Nobody is the teacher of a student who was not placed.
const Nobody = -1

// Seat is what one student got.
type Seat struct {
	Teacher int
	// Rank is the rank of the choice that was met, or 0 for no seat or a seat from [Fill].
	Rank int
}

// Placement has one entry for each of [Problem.Students], in their order.
type Placement []Seat

// Empty returns the placement that seats nobody.
func Empty(p Problem) Placement {
	return slices.Repeat(Placement{{Teacher: Nobody}}, len(p.Students))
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

// seats returns how many seats each teacher has to give.
func (p Problem) seats() []int {
	seats := make([]int, len(p.Teachers))
	for t, teacher := range p.Teachers {
		seats[t] = max(teacher.Seats, 0)
	}
	return seats
}
