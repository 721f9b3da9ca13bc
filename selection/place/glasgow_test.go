package place

import (
	"cmp"
	"slices"
	"testing"
)

// glasgow returns one real year of bids for topics.
func glasgow(t *testing.T, year string) (p Problem) {
	t.Helper()
	rows := func(name string) [][]string { return dataRows(t, "glasgow/"+year+"/"+name+".csv") }
	teachers, topics, lists := map[string]int{}, map[string]int{}, map[string][]Choice{}
	for i, row := range rows("teachers") {
		teachers[row[0]], p.Teachers = i, append(p.Teachers, Teacher{Seats: number(t, row[2])})
	}
	for i, row := range rows("topics") {
		topics[row[0]], p.Topics = i, append(p.Topics, Topic{Teacher: teachers[row[1]], Seats: number(t, row[3])})
	}
	for _, row := range rows("choices") {
		topic := topics[row[1]]
		lists[row[0]] = append(lists[row[0]], Choice{Teacher: p.Topics[topic].Teacher, Topic: topic, Rank: number(t, row[2])})
	}
	for _, row := range rows("students") {
		slices.SortFunc(lists[row[0]], func(a, b Choice) int { return a.Rank - b.Rank })
		p.Students = append(p.Students, Student{ID: row[0], Choices: lists[row[0]]})
	}
	return p
}

func TestGlasgowYears(t *testing.T) {
	known := map[string][2]int{"4": {34, 50}, "8": {51, 101}}
	for _, year := range []string{"1", "2", "4", "5", "6", "7", "8"} {
		p := glasgow(t, year)
		stable, optimal := Stable(p), Optimal(p)
		if err := cmp.Or(p.sound(stable, p.listed), p.blocked(stable), p.sound(optimal, p.listed)); err != nil {
			t.Errorf("year %s: %v", year, err)
		}
		placed, sum := score(optimal)
		if want, ok := known[year]; ok && [2]int{placed, sum} != want {
			t.Errorf("year %s: placed %d with a rank sum of %d, want %v", year, placed, sum, want)
		}
	}
}
