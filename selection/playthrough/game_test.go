package playthrough

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv/need"
)

var seedCount = flag.Uint64("seeds", 0, "games to play on each database, in place of the quick few")

const (
	quickSeeds       = 8
	quickServerSeeds = 1
	movesPerGame     = 150
)

func TestLegalStepsKeepTheAuditCleanAndResultsSealed(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		t.Parallel()
		seeds := cmp.Or(*seedCount, quickSeeds)
		if *seedCount == 0 && strings.HasPrefix(url, "mysql") {
			seeds = quickServerSeeds
		}
		done, games := map[string]int{}, 0
		for seed := range seeds {
			t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
				games++
				play(t, url, seed, done)
			})
		}
		t.Logf("steps that took effect: %v", done)
		if games < quickSeeds || t.Failed() {
			return
		}
		for _, name := range append(stepNames(), hiddenMoves) {
			if done[name] == 0 {
				t.Errorf("no game had %q, so it was not tested", name)
			}
		}
	})
}

// hiddenMoves counts, beside the steps, the moves that students had to be unable to notice.
const hiddenMoves = "a hidden move"

// game is one seed's play.
//
// To tell whether students can learn a result, it keeps a twin of the cohort in which no result
// was decided: while a round is sealed, the twin gets every move but the secret ones. Whatever a
// student reads or is answered must be the same in both.
type game struct {
	*rand.Rand
	*audit.Snapshot // of the real world, before the next move
	t               *testing.T
	real, twin      *world
	now             time.Time
	past            []turn
	forked          time.Time // when the twin was made
	// seatedBefore has the teachers of those who held a seat then. Losing it is no result of this round.
	seatedBefore map[selection.StudentID]selection.TeacherID
	// excepted are those for whom the office has made an exception since.
	excepted, wasRemoved map[selection.StudentID]bool
}

type turn struct {
	move
	result
	at time.Time
}

func newGame(t *testing.T, url string, seed uint64) *game {
	g := &game{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, real: newWorld(t, url), now: time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)}
	t.Cleanup(g.traceIfFailed)
	g.Snapshot = g.real.snapshot()
	return g
}

func play(t *testing.T, url string, seed uint64, done map[string]int) {
	g := newGame(t, url, seed)
	for range movesPerGame {
		g.now = g.now.Add(time.Second)
		step := g.pickStep()
		m := step.draw(g)
		m.text = step.name + " " + m.text
		if got, hidden := g.play(m); got.done {
			if done[step.name]++; hidden {
				done[hiddenMoves]++
			}
		}
	}
}

// play takes a move, and checks the audit and the seal.
func (g *game) play(m move) (got result, hidden bool) {
	if g.twin == nil && g.sealed() && m.secret {
		g.forkTwin()
	}
	hidden = g.twin != nil && m.secret && g.seatedBefore[m.about] == ""
	got = g.take(m, hidden)
	g.Snapshot = g.real.snapshot()
	g.wantCleanAudit()
	g.wantNothingLearnt()
	return got, hidden
}

func (g *game) sealed() bool {
	return g.Round.Mode == selection.Ranked && g.Round.Phase(g.now) == selection.PhaseClosed
}

func (g *game) forkTwin() {
	g.twin = newWorld(g.t, filepath.Join(g.t.TempDir(), "twin.db"))
	for _, turn := range g.past {
		g.twin.now = turn.at
		if again := turn.do(g.twin); again != turn.result {
			g.t.Fatalf("played again on SQLite, %q gave %+v", turn.text, again)
		}
	}
	g.forked, g.seatedBefore = g.now, map[selection.StudentID]selection.TeacherID{}
	g.excepted, g.wasRemoved = map[selection.StudentID]bool{}, map[selection.StudentID]bool{}
	for _, record := range g.Records {
		g.seatedBefore[record.Student] = record.Seat()
	}
}

func (g *game) take(m move, hidden bool) result {
	g.real.now = g.now
	g.past = append(g.past, turn{move: m, at: g.now}) // first, so that a trace ends with the move that failed
	got := m.do(g.real)
	g.past[len(g.past)-1].result = got
	if g.twin == nil {
		return got
	}
	if g.twin.now = g.now; m.byStudent {
		if blind := m.do(g.twin); blind != got {
			g.t.Fatalf("the answer gives a result away: without results it is %s", blind.answer)
		}
	} else if got.done && !hidden {
		m.do(g.twin)
	}
	if got.done && m.resizes {
		g.twin.resizeLike(g.real)
	}
	for _, id := range m.excepts {
		g.excepted[id] = g.excepted[id] || got.done
	}
	g.wasRemoved[m.removes] = true
	return got
}

func (g *game) wantCleanAudit() {
	report := audit.Audit(g.Snapshot)
	for _, finding := range report.Findings {
		g.t.Error("finding:", finding.Message().String())
	}
	for _, warning := range report.Warnings {
		if warning.Kind != "outbox" { // no watcher runs here
			g.t.Error("warning:", warning.Message.String())
		}
	}
	if g.t.Failed() {
		g.t.FailNow()
	}
}

func (g *game) traceIfFailed() {
	if !g.t.Failed() {
		return
	}
	var trace strings.Builder
	for i, turn := range g.past {
		if turn.done || i == len(g.past)-1 {
			fmt.Fprintf(&trace, "%3d %s => %s\n", i+1, turn.text, turn.answer)
		}
	}
	g.t.Logf("the moves that took effect, and the last:\n%s", &trace)
}
