package reconcile_test

import (
	"path/filepath"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

// longCohort has a journal in which every row moved a seat: the most that a replay can cost.
func longCohort(t testing.TB, url string, students, rowsEach int) cohort {
	const studentsPerBatch = 2000
	teachers := students * 6 / 100
	c := newCohort(t, url, storetest.Cohort{Teachers: teachers, Students: students, Capacity: 40})
	for first := 0; first < students; first += studentsPerBatch {
		var commands []*selection.Command
		for student := first; student < min(first+studentsPerBatch, students); student++ {
			commands = append(commands, ask(selection.Select, student, student%teachers))
			for move := 1; move < rowsEach; move++ {
				cmd := ask(selection.Switch, student, (student+move)%teachers)
				cmd.From = storetest.Teacher((student + move - 1) % teachers)
				commands = append(commands, cmd)
			}
		}
		c.decide(commands...)
	}
	if moves := c.count("SELECT COUNT(*) FROM journal WHERE code = 'ok'"); moves != students*rowsEach {
		t.Fatalf("the journal has %d moves", moves)
	}
	return c
}

func BenchmarkAudit(b *testing.B) {
	for _, size := range []struct {
		name               string
		students, rowsEach int
	}{{"default", 5000, 2}, {"million-rows", 100_000, 10}} {
		run := func(b *testing.B, url string) {
			c := longCohort(b, url, size.students, size.rowsEach)
			b.ReportAllocs()
			for b.Loop() {
				c.wantFindings("in a healthy cohort", "")
			}
		}
		b.Run(size.name+"/sqlite", func(b *testing.B) { run(b, filepath.Join(b.TempDir(), "cohort.db")) })
		b.Run(size.name+"/mysql", func(b *testing.B) { run(b, need.MySQL(b)) })
	}
}
