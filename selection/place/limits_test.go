package place

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// A shape says which limits a random problem has, beside the teachers' capacities.
type shape struct {
	name                    string
	topics, quotas, oneType bool
}

var (
	nested = []shape{
		{name: "minimums"}, {name: "topics", topics: true}, {name: "quotas", quotas: true},
		{name: "topics of one type", topics: true, quotas: true, oneType: true},
	}
	crossing  = shape{name: "crossing", topics: true, quotas: true}
	testTypes = []string{"x", "y", "z"}
)

func (sh shape) problem(r *rand.Rand, students, teachers int) Problem {
	p := Problem{Seed: fmt.Sprint(r.Int())}
	some := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(string) bool { return r.IntN(5) > 0 })
	}
	for t := range 1 + r.IntN(teachers) {
		teacher := Teacher{Seats: r.IntN(5), Held: r.IntN(3), Minimum: r.IntN(4), Majors: some(testMajors), Quotas: map[string]int{}}
		for _, studentType := range testTypes {
			if sh.quotas && r.IntN(3) > 0 {
				teacher.Quotas[studentType] = r.IntN(3)
			}
		}
		p.Teachers = append(p.Teachers, teacher)
		for i := r.IntN(3); sh.topics && i >= 0; i-- {
			topic := Topic{Teacher: t, Seats: r.IntN(3), Majors: some(testMajors), Types: some(testTypes)}
			if sh.oneType {
				topic.Types = []string{testTypes[r.IntN(2)]}
			}
			p.Topics = append(p.Topics, topic)
		}
	}
	for s := range r.IntN(students + 1) {
		p.Students = append(p.Students, Student{ID: fmt.Sprint(s), Major: testMajors[r.IntN(4)], Type: testTypes[r.IntN(5)/2]})
		student, standing, open := &p.Students[s], r.Perm(len(p.Teachers)+3), p.open(s)
		for i, n := range r.Perm(len(open))[:r.IntN(min(len(open), 4)+1)] {
			if seat := open[n]; r.IntN(6) == 0 {
				student.Barred = append(student.Barred, p.barredAs(seat))
			} else {
				student.Choices = append(student.Choices, Choice{seat.Teacher, seat.Topic, i + 1, standing[seat.Teacher]})
			}
		}
	}
	return p
}

func (p Problem) barredAs(seat Seat) int {
	if p.Topics != nil {
		return seat.Topic
	}
	return seat.Teacher
}

// open lists the seats that filling may give a student.
func (p Problem) open(s int) (seats []Seat) {
	student := p.Students[s]
	allows := func(names []string, name string) bool { return len(names) == 0 || slices.Contains(names, name) }
	for t := range p.Teachers {
		if p.Topics == nil {
			seats = append(seats, Seat{Teacher: t})
		}
	}
	for i, topic := range p.Topics {
		if allows(topic.Majors, student.Major) && allows(topic.Types, student.Type) {
			seats = append(seats, Seat{Teacher: topic.Teacher, Topic: i})
		}
	}
	return slices.DeleteFunc(seats, func(seat Seat) bool {
		return !allows(p.Teachers[seat.Teacher].Majors, student.Major) || slices.Contains(student.Barred, p.barredAs(seat))
	})
}

// fits counts afresh whether student s could have a seat beside the others who count.
func (p Problem) fits(placement Placement, s int, seat Seat, counts func(other int) bool) bool {
	teacher, topic, quota := 0, 0, 0
	for other, held := range placement {
		if other != s && held.Teacher == seat.Teacher && counts(other) {
			teacher++
			if held.Topic == seat.Topic {
				topic++
			}
			if p.Students[other].Type == p.Students[s].Type {
				quota++
			}
		}
	}
	most, limited := p.Teachers[seat.Teacher].Quotas[p.Students[s].Type]
	return teacher < p.Teachers[seat.Teacher].Seats && (!limited || quota < most) && (p.Topics == nil || topic < p.Topics[seat.Topic].Seats)
}

func everyone(int) bool { return true }

// sound fails if a limit is passed, or if a student is left out of a seat that is free.
func (p Problem) sound(placement Placement, options func(s int) []Seat) error {
	for s, seat := range placement {
		fits := func(seat Seat) bool { return p.fits(placement, s, seat, everyone) }
		switch {
		case seat.Teacher == Nobody && slices.ContainsFunc(options(s), fits):
			return fmt.Errorf("%v leaves a seat that student %d could have", placement, s)
		case seat.Teacher != Nobody && (!slices.Contains(options(s), seat) || !fits(seat)):
			return fmt.Errorf("%v gives student %d a seat that they may not have", placement, s)
		}
	}
	return nil
}

func (p Problem) everyFit(options func(s int) []Seat, visit func(Placement)) {
	placement := Empty(p)
	var extend func(s int)
	extend = func(s int) {
		if s == len(placement) {
			visit(placement)
			return
		}
		extend(s + 1)
		for _, seat := range options(s) {
			if p.fits(placement, s, seat, everyone) {
				placement[s] = seat
				extend(s + 1)
				placement[s] = Seat{Teacher: Nobody}
			}
		}
	}
	extend(0)
}

func forShapes(t *testing.T, shapes []shape, count, students, teachers int, check func(p Problem) error) {
	t.Helper()
	for _, sh := range shapes {
		for seed := range uint64(count) {
			p := sh.problem(rand.New(rand.NewPCG(seed, 1)), students, teachers)
			if err := check(p); err != nil {
				t.Fatalf("%s, seed %d: %v\n%+v", sh.name, seed, err, p)
			}
		}
	}
}

func (p Problem) loads(placement Placement) []int {
	loads := make([]int, len(p.Teachers))
	for t, teacher := range p.Teachers {
		loads[t] = teacher.Held
	}
	for _, seat := range placement {
		if seat.Teacher != Nobody {
			loads[seat.Teacher]++
		}
	}
	return loads
}

func (p Problem) shortfall(placement Placement) (seats int) {
	for t, load := range p.loads(placement) {
		seats += max(p.Teachers[t].Minimum-load, 0)
	}
	return seats
}

// noneBetter fails if some placement has a lower cost, compared term by term.
func (p Problem) noneBetter(got Placement, options func(s int) []Seat, cost func(Placement) []float64) error {
	err, least := p.sound(got, options), cost(got)
	p.everyFit(options, func(other Placement) {
		if slices.Compare(cost(other), least) < 0 {
			err = fmt.Errorf("%v beats %v", other, got)
		}
	})
	return err
}

func TestOptimalUnderLimitsMatchesBruteForce(t *testing.T) {
	forShapes(t, nested, 2500, 9, 4, func(p Problem) error {
		if Crossed(p) {
			return fmt.Errorf("nested limits are said to cross")
		}
		return p.noneBetter(Optimal(p), p.listed, func(placement Placement) []float64 {
			placed, sum := score(placement)
			return []float64{-float64(placed), float64(p.shortfall(placement)), float64(sum)}
		})
	})
}

// blocked finds a student for whom a better choice has room among the students that it prefers.
func (p Problem) blocked(placement Placement) error {
	for s := range p.Students {
		for _, seat := range p.listed(s) {
			if seat == placement[s] {
				break
			}
			if p.fits(placement, s, seat, func(other int) bool { return prefers(p, seat.Teacher, other, s) }) {
				return fmt.Errorf("student %d and %+v block %v", s, seat, placement)
			}
		}
	}
	return nil
}

func TestStableUnderLimitsIsEveryStudentsBest(t *testing.T) {
	forShapes(t, nested, 600, 7, 3, func(p Problem) error {
		got := Stable(p)
		err := cmp.Or(p.sound(got, p.listed), p.blocked(got))
		p.everyFit(p.listed, func(other Placement) {
			for s, seat := range other {
				if seat.Teacher != Nobody && (got[s].Teacher == Nobody || seat.Rank < got[s].Rank) && p.blocked(other) == nil {
					err = fmt.Errorf("student %d does better in %v than in %v", s, other, got)
				}
			}
		})
		return err
	})
	forShapes(t, nested, 100, 60, 6, func(p Problem) error { return p.blocked(Stable(p)) })
}

func TestFillSeatsTheMostAndThenEvenly(t *testing.T) {
	chose := func(s int) bool { return s%2 == 0 }
	forShapes(t, nested, 1200, 7, 3, func(p Problem) error {
		return p.noneBetter(Fill(p, Empty(p), chose), p.open, func(placement Placement) []float64 {
			cost := []float64{0, 0, float64(p.shortfall(placement))}
			for s, seat := range placement {
				if seat.Teacher != Nobody {
					if cost[0]--; chose(s) {
						cost[1]--
					}
				}
			}
			// Each seat given costs the share that its teacher held before it, and more past the minimum.
			var shares []float64
			for t, load := range p.loads(placement) {
				for teacher := p.Teachers[t]; load > teacher.Held; load-- {
					share := float64(load-1) / float64(teacher.Held+teacher.Seats)
					if load > teacher.Minimum {
						share++
					}
					shares = append(shares, share)
				}
			}
			slices.Sort(shares)
			return append(cost, shares...)
		})
	})
}

func TestFillServesTheLowestShareFirst(t *testing.T) {
	p := Problem{Teachers: []Teacher{{Held: 8}, {Seats: 4, Held: 4}, {Seats: 8}, {Seats: 8}}}
	for s := range 4 {
		p.Students = append(p.Students, Student{ID: fmt.Sprint(s)})
	}
	if got := p.loads(Fill(p, Empty(p), everyone)); !slices.Equal(got, []int{8, 4, 2, 2}) {
		t.Errorf("the teachers end with %v", got)
	}
	p.Teachers[1].Minimum = 6
	if got := p.loads(Fill(p, Empty(p), everyone)); !slices.Equal(got, []int{8, 6, 1, 1}) {
		t.Errorf("with a minimum of 6 for the second, the teachers end with %v", got)
	}
}

func TestEveryLimitHoldsWhereTopicsAndQuotasCross(t *testing.T) {
	crossed := 0
	forShapes(t, []shape{crossing}, 1500, 40, 6, func(p Problem) error {
		if Crossed(p) {
			crossed++
		}
		return cmp.Or(p.sound(Stable(p), p.listed), p.sound(Optimal(p), p.listed), p.sound(Fill(p, Empty(p), everyone), p.open))
	})
	if crossed < 500 {
		t.Errorf("only %d problems crossed", crossed)
	}
}

func TestIncompleteListsTakeNothingFromCompleteOnes(t *testing.T) {
	forShapes(t, append(nested, crossing), 200, 30, 5, func(p Problem) error {
		complete := p
		complete.Students = p.Students[:len(p.Students)/2]
		for s := len(complete.Students); s < len(p.Students); s++ {
			p.Students[s].Incomplete = true
		}
		for _, method := range []func(Problem) Placement{Stable, Optimal} {
			got, alone := method(p), method(complete)
			if !slices.Equal(got[:len(alone)], alone) {
				return fmt.Errorf("%v, but alone %v", got, alone)
			}
			if err := p.sound(got, p.listed); err != nil {
				return err
			}
		}
		return nil
	})
}

func TestShortagesUnderLimitsAccountForEveryoneLeftOut(t *testing.T) {
	forShapes(t, nested, 800, 6, 3, func(p Problem) error {
		for s := range p.Students {
			p.Students[s].Barred = nil
		}
		most, lacking := 0, map[bool]int{}
		p.everyFit(p.open, func(other Placement) {
			placed, _ := score(other)
			most = max(most, placed)
		})
		for _, short := range Shortages(p) {
			lacking[len(short.Majors)+len(short.Types) == 0] += short.Students - short.Seats
		}
		if max(lacking[true], lacking[false]) != len(p.Students)-most {
			return fmt.Errorf("%d can be seated, but got %+v", most, Shortages(p))
		}
		return nil
	})
}

func TestShortageWithinOneType(t *testing.T) {
	p := Problem{Teachers: []Teacher{{Seats: 9, Quotas: map[string]int{"x": 1, "y": 5}}}}
	for _, studentType := range []string{"x", "x", "x", "y"} {
		p.Students = append(p.Students, Student{Type: studentType})
	}
	want := []Shortage{{Majors: []string{}, Types: []string{"x"}, Students: 3, Seats: 1}}
	if got := Shortages(p); !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}
