package office_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

// closedLargeRound is ten times the default cohort, after every student has asked by skewed
// demand: with a list of five, or in a rush for two teachers in turn.
func closedLargeRound(b *testing.B, url string, mode selection.Mode) (*office.Office, *query.Reader) {
	b.Helper()
	const teachers, students = 3000, 50_000
	s := storetest.New(b, url, storetest.Cohort{Teachers: teachers, Students: students, Capacity: 17, Mode: mode})
	o := office.New(s, time.Now).WithAudit(audit.RequireClean)
	takeStep(b, o, office.EditRound{MaxChoices: 5})
	random := rand.New(rand.NewPCG(1, 2))
	var commands []*selection.Command
	for i := range students {
		list := storetest.ByStudent(selection.Choose, storetest.Student(i), "")
		for len(list.Choices) < 5 {
			if choice := (selection.Choice{Teacher: storetest.Teacher(int(teachers * math.Pow(random.Float64(), 1.4)))}); !slices.Contains(list.Choices, choice) {
				list.Choices = append(list.Choices, choice)
			}
		}
		if mode == selection.Ranked {
			commands = append(commands, list)
			continue
		}
		for _, teacher := range selection.TeachersOf(list.Choices[:2]) {
			commands = append(commands, storetest.ByStudent(selection.Select, storetest.Student(i), teacher))
		}
	}
	storetest.Apply(b, s, commands...)
	takeStep(b, o, office.CloseRound{})
	return o, query.New(s, time.Now)
}

func takeStep(b *testing.B, o *office.Office, step office.Step) {
	b.Helper()
	if _, err := o.Do(b.Context(), step, ""); err != nil {
		b.Fatal(err)
	}
}

// Each run needs a cohort of its own, so use -benchtime 1x.
func BenchmarkLargeCohort(b *testing.B) {
	databases := map[string]func(*testing.B) string{
		"sqlite": func(b *testing.B) string { return filepath.Join(b.TempDir(), "cohort.db") },
		"mysql":  func(b *testing.B) string { return need.MySQL(b) },
	}
	for database, url := range databases {
		step := func(name string, mode selection.Mode, step office.Step) {
			b.Run(database+"/"+name, func(b *testing.B) {
				for range b.N {
					b.StopTimer()
					o, _ := closedLargeRound(b, url(b), mode)
					b.StartTimer()
					takeStep(b, o, step)
					b.StopTimer()
				}
			})
		}
		step("stable", selection.Ranked, office.PlaceStudents{Method: selection.FromStable, Fill: true})
		step("optimal", selection.Ranked, office.PlaceStudents{Method: selection.FromOptimal, Fill: true})
		step("publish", selection.Rush, office.PublishRound{})
		b.Run(database+"/read", func(b *testing.B) {
			_, reader := closedLargeRound(b, url(b), selection.Rush)
			benchmarkReads(b, reader)
		})
		b.Run(database+"/read-placed", func(b *testing.B) {
			o, reader := closedLargeRound(b, url(b), selection.Ranked)
			for _, step := range []office.Step{office.AdvanceRound{}, office.AdvanceRound{}, office.PlaceStudents{Method: selection.FromStable}} {
				takeStep(b, o, step)
			}
			benchmarkReads(b, reader)
		})
	}
}

func benchmarkReads(b *testing.B, reader *query.Reader) {
	b.Run("status", func(b *testing.B) {
		for b.Loop() {
			if _, err := reader.Status(b.Context()); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("history", func(b *testing.B) {
		for b.Loop() {
			if _, err := reader.History(b.Context(), "", string(storetest.Teacher(0)), 1); err != nil {
				b.Fatal(err)
			}
		}
	})
}
