package place

import (
	"encoding/csv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/duoselect/duoselect/testenv/need"
)

func wpiRows(tb testing.TB, name string) [][]string {
	tb.Helper()
	return dataRows(tb, "wpi/2017/"+name)
}

func number(tb testing.TB, text string) int {
	tb.Helper()
	n, err := strconv.Atoi(text)
	if err != nil {
		tb.Fatal(err)
	}
	return n
}

func dataRows(tb testing.TB, path string) [][]string {
	tb.Helper()
	file, err := os.Open(filepath.Join(need.Data(tb), path))
	if err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		tb.Fatal(err)
	}
	return rows[1:]
}

// wpi2017 returns the real preferences of 928 students for 928 seats, and the teachers' IDs.
func wpi2017(tb testing.TB) (p Problem, teachers []string) {
	tb.Helper()
	for _, row := range wpiRows(tb, "teachers.csv") {
		teachers = append(teachers, row[0])
		p.Teachers = append(p.Teachers, Teacher{Seats: number(tb, row[2])})
	}
	standing := map[[2]string]int{}
	for _, row := range wpiRows(tb, "rankings.csv") {
		standing[[2]string{row[1], row[0]}] = number(tb, row[2])
	}
	lists := map[string][]Choice{}
	for _, row := range wpiRows(tb, "choices.csv") {
		lists[row[0]] = append(lists[row[0]], Choice{Teacher: slices.Index(teachers, row[1]), Rank: number(tb, row[2]), Standing: standing[[2]string(row[:2])]})
	}
	for _, row := range wpiRows(tb, "students.csv") {
		slices.SortFunc(lists[row[0]], func(a, b Choice) int { return a.Rank - b.Rank })
		p.Students = append(p.Students, Student{ID: row[0], Choices: lists[row[0]]})
	}
	return p, teachers
}

func TestStableOnWPI2017(t *testing.T) {
	p, teachers := wpi2017(t)
	want, got := map[string]string{}, map[string]string{}
	for _, row := range wpiRows(t, "expected-stable.csv") {
		want[row[0]] = row[1]
	}
	for s, seat := range Stable(p) {
		if seat.Teacher != Nobody {
			got[p.Students[s].ID] = teachers[seat.Teacher]
		}
	}
	if len(want) != 869 || !maps.Equal(got, want) {
		t.Fatalf("the %d pairs differ from the %d expected", len(got), len(want))
	}
}

func TestOptimalOnWPI2017(t *testing.T) {
	p, _ := wpi2017(t)
	got := Optimal(p)
	if _, err := seatsLeft(p, got, p.listed); err != nil {
		t.Fatal(err)
	}
	if placed, sum := score(got); placed != 928 || sum != 2772 {
		t.Fatalf("placed %d with a rank sum of %d, want 928 and 2772", placed, sum)
	}
}
