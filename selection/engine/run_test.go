package engine

import (
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// runTogether decides commands in batches as large as the strategy takes, with time to spare.
func (e testEngine) runTogether(t *testing.T, commands []*selection.Command) []selection.Code {
	s, all := e.current.Load(), make([]*job, len(commands))
	for i, cmd := range commands {
		all[i] = &job{Command: *cmd, deadline: time.Now().Add(time.Minute), answer: busy, done: make(chan result, 1)}
	}
	for first := 0; first < len(all); first += s.batchSize {
		s.slots <- struct{}{}
		turn := newTurn(endedTurn())
		e.run(s, append([]*job(nil), all[first:min(first+s.batchSize, len(all))]...), turn)
		if len(s.slots) > 0 || !isClosed(turn.locked) {
			t.Fatal("the batch kept its slot or its turn")
		}
	}
	codes := make([]selection.Code, len(all))
	for i, j := range all {
		if len(j.done) == 0 {
			t.Fatalf("job %d was not answered", i)
		}
		codes[i] = j.answer.Code
	}
	return codes
}

// expectOneFails spoils one of some selections, and checks that it alone fails and leaves nothing held.
func expectOneFails(t *testing.T, e testEngine, size int, spoil func(*selection.Command)) {
	const spoilt = 1
	commands := make([]*selection.Command, size)
	for i := range commands {
		commands[i] = e.selects(i, 0)
	}
	spoil(commands[spoilt])
	for i, code := range e.runTogether(t, commands) {
		if want := map[bool]selection.Code{true: selection.Busy, false: selection.OK}[i == spoilt]; code != want {
			t.Errorf("student %d got %s, want %s", i, code, want)
		}
	}
	if code := e.runTogether(t, []*selection.Command{e.selects(spoilt, 0)})[0]; code != selection.OK {
		t.Errorf("the same student's next request got %s", code)
	}
}

// makePanic leaves a command that no handler would pass, and on which the ledger panics.
func makePanic(cmd *selection.Command) { cmd.Students, cmd.Token.Expires = nil, time.Time{} }

func TestAPanicFailsOnlyItsOwnDecision(t *testing.T) {
	expectContained := func(t *testing.T, url string, strategy selection.Strategy, size int) {
		cohort := storetest.Cohort{Teachers: 1, Students: size, Capacity: size}
		if strategy == selection.Naive {
			cohort.Kind = selection.Control
		}
		storetest.New(t, url, cohort)
		e := start(t, url, strategy)
		expectOneFails(t, e, size, makePanic)
		if !e.log.has("request_id=S000001 error=\"panic: ") || !e.log.has("ledger.go") {
			t.Error("the log does not have the request and the stack")
		}
	}
	need.Databases(t, func(t *testing.T, url string) { expectContained(t, url, selection.Batch, minAhead+8) })
	for _, strategy := range append([]selection.Strategy{selection.Naive}, selection.Strategies[1:]...) {
		t.Run(string(strategy), func(t *testing.T) { expectContained(t, need.MySQL(t), strategy, 3) })
	}
}

func TestAPanicOutsideTheStrategyLeavesTheEngineRunning(t *testing.T) {
	url := t.TempDir() + "/cohort.db"
	storetest.New(t, url, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1})
	e := start(t, url, selection.Batch)
	for range batchSlots + 1 {
		e.queue <- nil
		must.Eventually(t, "the batch is taken", func() bool { return len(e.queue) == 0 && len(e.current.Load().slots) == 0 })
	}
	must.Eventually(t, "the panic is logged", func() bool { return e.log.has("the engine panicked") })
	if code := e.settle(t, e.selects(0, 0)); code != selection.OK {
		t.Errorf("got %s", code)
	}
}

func TestAValueThatTheDatabaseRefusesFailsOnlyItsOwnDecision(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		const size = minAhead + 8
		storetest.New(t, url, storetest.Cohort{Teachers: 2, Students: size, Capacity: size})
		e := start(t, url, selection.Batch)
		// The engine knows neither of these errors.
		trap := "UPDATE teacher SET version = 'damaged' WHERE id = 'T0001'"
		if e.Store.IsMySQL() {
			trap = "ALTER TABLE journal ADD CHECK (teacher_id <> 'T0001')"
		}
		storetest.Exec(t, storetest.SQL(t, url), trap)
		expectOneFails(t, e, size, func(cmd *selection.Command) { cmd.Teacher = storetest.Teacher(1) })
	})
}
