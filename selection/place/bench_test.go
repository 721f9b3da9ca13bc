package place

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// demand draws the teacher of one choice for student s of 50,000, out of 3,000.
type demand func(r *rand.Rand, s int) int

var demands = []struct {
	name string
	draw demand
}{
	{"uniform", func(r *rand.Rand, _ int) int { return r.IntN(3000) }},
	{"mild", func(r *rand.Rand, _ int) int { return int(3000 * math.Pow(r.Float64(), 1.4)) }},
	{"skewed", func(r *rand.Rand, _ int) int { return int(math.Pow(3001, r.Float64())) - 1 }},
	// Everyone chooses among neighbours, so making room takes very long chains of moves.
	{"neighbours", func(r *rand.Rand, s int) int { return (s*2950/50_000 + r.IntN(8)) % 3000 }},
}

// largeProblem has exactly one seat for each student, and 5 choices each.
func largeProblem(draw demand) Problem {
	r := rand.New(rand.NewPCG(1, 2))
	major := func() string { return fmt.Sprint(r.IntN(200)) }
	p := Problem{Teachers: make([]Teacher, 3000)}
	for t := range p.Teachers {
		p.Teachers[t] = Teacher{Seats: 16 + min(t%3, 1), Majors: []string{major(), major()}}
	}
	for s := range 50_000 {
		student := Student{ID: fmt.Sprint(s), Major: major(), Barred: []int{r.IntN(3000)}}
		for len(student.Choices) < 5 {
			t := draw(r, s)
			if !slices.ContainsFunc(student.Choices, func(c Choice) bool { return c.Teacher == t }) {
				student.Choices = append(student.Choices, Choice{Teacher: t, Rank: len(student.Choices) + 1})
			}
		}
		p.Students = append(p.Students, student)
	}
	return p
}

func benchmarkMethods(b *testing.B, p Problem) {
	b.Run("stable", func(b *testing.B) {
		for b.Loop() {
			Stable(p)
		}
	})
	b.Run("optimal", func(b *testing.B) {
		for b.Loop() {
			Optimal(p)
		}
	})
}

func BenchmarkWPI2017(b *testing.B) {
	p, _ := wpi2017(b)
	benchmarkMethods(b, p)
}

func BenchmarkLarge(b *testing.B) {
	for _, d := range demands {
		b.Run(d.name, func(b *testing.B) { benchmarkMethods(b, largeProblem(d.draw)) })
	}
	p := largeProblem(demands[0].draw)
	b.Run("fill", func(b *testing.B) {
		for b.Loop() {
			Fill(p, Empty(p), func(s int) bool { return s%2 == 0 })
		}
	})
	b.Run("shortages", func(b *testing.B) {
		for b.Loop() {
			Shortages(p)
		}
	})
}

// topicProblem spreads the same demand over 60,000 topics of one seat, 20 for each teacher.
func topicProblem(draw demand, quotas bool) Problem {
	p, r := largeProblem(draw), rand.New(rand.NewPCG(3, 4))
	const each = 20
	for t := range p.Teachers {
		p.Teachers[t].Majors, p.Teachers[t].Minimum = nil, 4
		if quotas {
			p.Teachers[t].Quotas = map[string]int{"0": 9, "1": 9}
		}
		p.Topics = append(p.Topics, slices.Repeat([]Topic{{Teacher: t, Seats: 1}}, each)...)
	}
	for s := range p.Students {
		p.Students[s].Type = fmt.Sprint(s % 2)
		for i := range p.Students[s].Choices {
			choice := &p.Students[s].Choices[i]
			choice.Topic = choice.Teacher*each + r.IntN(each)
		}
	}
	return p
}

func BenchmarkTopics(b *testing.B) {
	for _, d := range demands {
		b.Run(d.name, func(b *testing.B) { benchmarkMethods(b, topicProblem(d.draw, false)) })
	}
	crossed := topicProblem(demands[1].draw, true)
	b.Run("crossed", func(b *testing.B) { benchmarkMethods(b, crossed) })
	b.Run("fill", func(b *testing.B) {
		for b.Loop() {
			Fill(crossed, Empty(crossed), func(s int) bool { return s%2 == 0 })
		}
	})
}
