package roster_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// BenchmarkImportLists loads five choices for each of 50,000 students, and as many rows of rankings.
func BenchmarkImportLists(b *testing.B) {
	const students, teachers, choices = 50_000, 3000, 5
	urls := map[string]func(testing.TB) string{
		"sqlite": func(b testing.TB) string { return filepath.Join(b.TempDir(), "cohort.db") },
		"mysql":  need.MySQL,
	}
	// Each turn has other lists, so that all are replaced.
	file := func(turn int, rankings bool) *sheet.File {
		var text strings.Builder
		text.WriteString("student_id,teacher_id,rank\n")
		random, ranked := rand.New(rand.NewPCG(1, uint64(turn))), map[int]int{}
		for i := range students * choices {
			teacher, rank := random.IntN(teachers/choices)*choices+i%choices, i%choices+1
			if ranked[teacher]++; rankings {
				rank = ranked[teacher]
			}
			fmt.Fprintf(&text, "%s,%s,%d\n", storetest.Student(i/choices), storetest.Teacher(teacher), rank)
		}
		return upload(text.String())
	}
	for name, url := range urls {
		for _, kind := range []roster.Kind{roster.Choices, roster.Rankings} {
			b.Run(name+"/"+string(kind), func(b *testing.B) {
				s := storetest.New(b, url(b), storetest.Cohort{Teachers: teachers, Students: students, Capacity: 17, Mode: selection.Ranked})
				must.Succeed(b, s.Update(b.Context(), func(tx *store.Tx) error {
					round := tx.Cohort.Round
					round.MaxChoices = choices
					return tx.SaveRound(round)
				}))
				registrar := roster.NewRegistrar(s, time.Now, selection.Office)
				for turn := 0; b.Loop(); turn++ {
					b.StopTimer()
					files := map[roster.Kind]*sheet.File{kind: file(turn, kind == roster.Rankings)}
					b.StartTimer()
					_, err := registrar.ImportLists(b.Context(), roster.ReadLists(files[roster.Choices], files[roster.Rankings]), true, "")
					must.Succeed(b, err)
				}
			})
		}
	}
}
