package place

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

var testMajors = []string{"a", "b", "c", "d"}

// smallProblem draws a problem that brute force can solve, with every awkward feature: seatless
// and oversubscribed teachers, empty lists, gaps in ranks, tied and missing rankings and grades.
func smallProblem(r *rand.Rand, students, teachers int) Problem {
	p := Problem{Seed: fmt.Sprint(r.Int())}
	for range 1 + r.IntN(teachers) {
		teacher := Teacher{Seats: r.IntN(5) - 1}
		for _, m := range r.Perm(len(testMajors))[:r.IntN(3)] {
			teacher.Majors = append(teacher.Majors, testMajors[m])
		}
		p.Teachers = append(p.Teachers, teacher)
	}
	for s := range r.IntN(students + 1) {
		student := Student{ID: fmt.Sprint(s), Major: testMajors[r.IntN(len(testMajors))], Grade: float64(r.IntN(3)), HasGrade: r.IntN(3) > 0}
		for i, t := range r.Perm(len(p.Teachers))[:r.IntN(min(len(p.Teachers), 5)+1)] {
			if r.IntN(5) == 0 {
				student.Barred = append(student.Barred, t)
				continue
			}
			student.Choices = append(student.Choices, Choice{Teacher: t, Rank: i + 1, Standing: r.IntN(4)})
		}
		p.Students = append(p.Students, student)
	}
	return p
}

func forProblems(t *testing.T, count, students, teachers int, check func(p Problem) error) {
	t.Helper()
	for seed := range uint64(count) {
		p := smallProblem(rand.New(rand.NewPCG(seed, 0)), students, teachers)
		if err := check(p); err != nil {
			t.Fatalf("seed %d: %v\n%+v", seed, err, p)
		}
	}
}

// everyPlacement visits each way to give students one of their options or nothing.
func everyPlacement(p Problem, seats []int, options func(s int) []Seat, visit func(Placement)) {
	placement := Empty(p)
	var extend func(s int)
	extend = func(s int) {
		if s == len(placement) {
			visit(placement)
			return
		}
		extend(s + 1)
		for _, seat := range options(s) {
			if seats[seat.Teacher] > 0 {
				seats[seat.Teacher]--
				placement[s] = seat
				extend(s + 1)
				placement[s] = Seat{Teacher: Nobody}
				seats[seat.Teacher]++
			}
		}
	}
	extend(0)
}

func (p Problem) listed(s int) (seats []Seat) {
	for _, c := range p.Students[s].Choices {
		seats = append(seats, Seat{Teacher: c.Teacher, Topic: c.Topic, Rank: c.Rank})
	}
	return seats
}

func (p Problem) eligible(s int) (seats []Seat) {
	for t, teacher := range p.Teachers {
		takes := len(teacher.Majors) == 0 || slices.Contains(teacher.Majors, p.Students[s].Major)
		if takes && !slices.Contains(p.Students[s].Barred, t) {
			seats = append(seats, Seat{Teacher: t})
		}
	}
	return seats
}

// seatsLeft fails on a seat that is not among the student's options, or that does not exist.
func seatsLeft(p Problem, placement Placement, options func(s int) []Seat) ([]int, error) {
	left := p.seats()
	for s, seat := range placement {
		if seat.Teacher == Nobody {
			continue
		}
		if !slices.Contains(options(s), seat) {
			return nil, fmt.Errorf("student %d may not have %+v", s, seat)
		}
		if left[seat.Teacher]--; left[seat.Teacher] < 0 {
			return nil, fmt.Errorf("teacher %d is oversubscribed", seat.Teacher)
		}
	}
	return left, nil
}

func score(placement Placement) (placed, rankSum int) {
	for _, seat := range placement {
		if seat.Teacher != Nobody {
			placed++
			rankSum += seat.Rank
		}
	}
	return placed, rankSum
}

// prefers restates the documented order of a teacher's preference, sharing no code with Stable.
func prefers(p Problem, t, a, b int) bool {
	key := func(s int) string {
		student := p.Students[s]
		standing := student.Choices[slices.IndexFunc(student.Choices, func(c Choice) bool { return c.Teacher == t })].Standing
		if standing == 0 {
			standing = 9
		}
		grade := 9.0
		if student.HasGrade {
			grade = 5 - student.Grade
		}
		return fmt.Sprintf("%d %.0f %x", standing, grade, sha256.Sum256([]byte(p.Seed+":"+student.ID)))
	}
	return key(a) < key(b)
}

func blockingPair(p Problem, placement Placement) error {
	for s, student := range p.Students {
		for _, c := range student.Choices {
			if c.Teacher == placement[s].Teacher {
				break
			}
			better := 0
			for other, seat := range placement {
				if seat.Teacher == c.Teacher && prefers(p, c.Teacher, other, s) {
					better++
				}
			}
			if better < p.Teachers[c.Teacher].Seats {
				return fmt.Errorf("student %d and teacher %d block %v", s, c.Teacher, placement)
			}
		}
	}
	return nil
}

func TestStableHasNoBlockingPair(t *testing.T) {
	forProblems(t, 500, 40, 12, func(p Problem) error {
		got := Stable(p)
		if _, err := seatsLeft(p, got, p.listed); err != nil {
			return err
		}
		return blockingPair(p, got)
	})
}

func TestStableIsEveryStudentsBestStablePlacement(t *testing.T) {
	forProblems(t, 1000, 6, 4, func(p Problem) (err error) {
		got := Stable(p)
		everyPlacement(p, p.seats(), p.listed, func(other Placement) {
			for s, seat := range other {
				better := seat.Teacher != Nobody && (got[s].Teacher == Nobody || seat.Rank < got[s].Rank)
				if better && blockingPair(p, other) == nil {
					err = fmt.Errorf("student %d does better in %v than in %v", s, other, got)
				}
			}
		})
		return err
	})
}

func TestOptimalMatchesBruteForce(t *testing.T) {
	forProblems(t, 5000, 9, 5, func(p Problem) error {
		got := Optimal(p)
		_, err := seatsLeft(p, got, p.listed)
		placed, sum := score(got)
		everyPlacement(p, p.seats(), p.listed, func(other Placement) {
			if n, ranks := score(other); n > placed || n == placed && ranks < sum {
				err = fmt.Errorf("%v beats %v", other, got)
			}
		})
		return err
	})
}

// A placement is optimal exactly when no cycle of moves improves it, which Bellman-Ford decides
// at sizes far past brute force. One extra node stands for both "unplaced" and "free seat".
func TestOptimalLeavesNoImprovingCycle(t *testing.T) {
	const unplacedCost = 1 << 20
	forProblems(t, 300, 200, 120, func(p Problem) error {
		got := Optimal(p)
		left, err := seatsLeft(p, got, p.listed)
		if err != nil {
			return err
		}
		outside := len(p.Teachers)
		var edges [][3]int
		for t := range left {
			edges = append(edges, [3]int{outside, t, 0})
			if left[t] > 0 {
				edges = append(edges, [3]int{t, outside, 0})
			}
		}
		for s, seat := range got {
			if seat.Teacher == Nobody {
				seat = Seat{Teacher: outside, Rank: unplacedCost}
			}
			for _, to := range append(p.listed(s), Seat{Teacher: outside, Rank: unplacedCost}) {
				edges = append(edges, [3]int{seat.Teacher, to.Teacher, to.Rank - seat.Rank})
			}
		}
		distance := make([]int, outside+1)
		for range outside + 2 {
			settled := true
			for _, e := range edges {
				if d := distance[e[0]] + e[2]; d < distance[e[1]] {
					distance[e[1]], settled = d, false
				}
			}
			if settled {
				return nil
			}
		}
		return fmt.Errorf("a cycle of moves improves %v", got)
	})
}

func TestFillSeatsTheMostAndChoosersFirst(t *testing.T) {
	forProblems(t, 5000, 8, 4, func(p Problem) error {
		chose := func(s int) bool { return s%2 == 0 }
		for s := range p.Students {
			if s%4 != 0 {
				p.Students[s].Choices = nil
			}
		}
		before := Stable(p)
		got := Fill(p, before, chose)
		options := func(s int) []Seat {
			if before[s].Teacher != Nobody {
				return before[s : s+1]
			}
			return p.eligible(s)
		}
		_, err := seatsLeft(p, got, options)
		// Keeping a seat outweighs any number of choosers, and a chooser any number of others.
		worth := func(placement Placement) (total int) {
			for s, seat := range placement {
				switch {
				case seat.Teacher == Nobody:
				case before[s].Teacher != Nobody:
					total += 10_000
				case chose(s):
					total += 100
				default:
					total++
				}
			}
			return total
		}
		everyPlacement(p, p.seats(), options, func(other Placement) {
			if worth(other) > worth(got) {
				err = fmt.Errorf("%v beats %v", other, got)
			}
		})
		return err
	})
}

func TestFillSpreadsStudentsOverTeachers(t *testing.T) {
	p := Problem{Teachers: []Teacher{{Seats: 9}, {Seats: 9}, {Seats: 9}}}
	for s := range 6 {
		p.Students = append(p.Students, Student{ID: fmt.Sprint(s)})
	}
	left, err := seatsLeft(p, Fill(p, Empty(p), func(int) bool { return false }), p.eligible)
	if err != nil || !slices.Equal(left, []int{7, 7, 7}) {
		t.Fatalf("seats left %v, %v", left, err)
	}
}

func TestOrderOfStudentsDoesNotMatter(t *testing.T) {
	forProblems(t, 300, 40, 12, func(p Problem) error {
		reversed := p
		reversed.Students = slices.Clone(p.Students)
		slices.Reverse(reversed.Students)
		for _, method := range []func(Problem) Placement{Stable, Optimal} {
			solve := func(p Problem) Placement {
				return Fill(p, method(p), func(s int) bool { return len(p.Students[s].Choices) > 0 })
			}
			want, got := solve(p), solve(reversed)
			if slices.Reverse(got); !slices.Equal(got, want) {
				return fmt.Errorf("%v, but reversed %v", want, got)
			}
		}
		return nil
	})
}

func TestLotteryGivesEveryoneAChance(t *testing.T) {
	p := Problem{Teachers: []Teacher{{Seats: 1}}}
	for s := range 4 {
		p.Students = append(p.Students, Student{ID: fmt.Sprint(s), Choices: []Choice{{Rank: 1}}})
	}
	for _, method := range []func(Problem) Placement{Stable, Optimal} {
		wins := make([]int, len(p.Students))
		for seed := range 1000 {
			p.Seed = fmt.Sprint(seed)
			wins[slices.Index(method(p), Seat{Rank: 1})]++
		}
		if slices.Min(wins) < 200 {
			t.Errorf("wins in 1,000 draws: %v", wins)
		}
	}
}

func TestShortagesAccountForEveryoneLeftOut(t *testing.T) {
	forProblems(t, 3000, 7, 4, func(p Problem) error {
		for s := range p.Students {
			p.Students[s].Barred = nil
		}
		most := 0
		everyPlacement(p, p.seats(), p.eligible, func(other Placement) {
			placed, _ := score(other)
			most = max(most, placed)
		})
		overall, within := 0, 0
		for _, short := range Shortages(p) {
			switch {
			case short.Students <= short.Seats:
				return fmt.Errorf("%+v is no shortage", short)
			case len(short.Majors) == 0:
				overall = short.Students - short.Seats
			default:
				within += short.Students - short.Seats
			}
		}
		if max(overall, within) != len(p.Students)-most {
			return fmt.Errorf("%d can be seated, but got %+v", most, Shortages(p))
		}
		return nil
	})
}

func TestShortageOfMajorsThatShareATeacher(t *testing.T) {
	p := Problem{Teachers: []Teacher{{Seats: 3, Majors: []string{"a", "b"}}, {Seats: 9, Majors: []string{"c"}}}}
	for _, major := range []string{"a", "a", "b", "b", "c", "d"} {
		p.Students = append(p.Students, Student{Major: major})
	}
	want := []Shortage{{Majors: []string{"a", "b"}, Students: 4, Seats: 3}, {Majors: []string{"d"}, Students: 1}}
	if got := Shortages(p); !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func (p Problem) seats() []int {
	seats := make([]int, len(p.Teachers))
	for t, teacher := range p.Teachers {
		seats[t] = max(teacher.Seats, 0)
	}
	return seats
}
