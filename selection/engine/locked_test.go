package engine

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

const (
	lockedTeacher = "teacher WHERE id = 'T0000'"
	lockedRecord  = "choose_record WHERE student_id = 'S000000'"
)

var crowd = storetest.Cohort{Teachers: 20, Students: 70, Capacity: 70}

// expectIsolated locks a row that the first students need, and shares the crowd among the engines.
func expectIsolated(t *testing.T, url, row string, blocked int, engines ...testEngine) {
	engineOf := func(student int) testEngine { return engines[student%len(engines)] }
	commands := make([]*selection.Command, crowd.Students)
	for i := range commands {
		teacher := 0
		if i >= blocked {
			teacher = 1 + i%(crowd.Teachers-1)
		}
		commands[i] = engineOf(i).selects(i, teacher)
	}
	db := storetest.SQL(t, url)
	release := holdLock(t, db, row)

	must.Eventually(t, "the others are answered at their first try, while the blocked still wait", func() bool {
		retries := engines[0].metric("retries_total")
		var gaveUp, othersSuffered atomic.Bool
		var all sync.WaitGroup
		for i, cmd := range commands {
			all.Go(func() {
				code := engineOf(i).send(cmd)
				switch {
				case i < blocked && code != selection.Busy:
					t.Errorf("student %d got %s in spite of the lock", i, code)
				case i < blocked:
					gaveUp.Store(true)
				case code != selection.OK || gaveUp.Load():
					othersSuffered.Store(true)
				}
			})
		}
		all.Wait()
		return !othersSuffered.Load() && engines[0].metric("retries_total") == retries
	})
	if got := engines[0].metric("locked_rows"); got != "1" {
		t.Errorf("locked_rows is %s", got)
	}
	must.Eventually(t, "the log names the row", func() bool { return engines[0].log.has("keeps a row locked") })

	release()
	for i, cmd := range commands[:blocked] {
		if code := engineOf(i).settle(t, cmd); code != selection.OK {
			t.Errorf("after the lock, student %d got %s", i, code)
		}
	}
	if held := storetest.Count(t, db, "SELECT SUM(capacity - remain) FROM teacher"); held != crowd.Students {
		t.Errorf("%d seats are held", held)
	}
	if got := engines[0].metric("locked_rows"); got != "0" {
		t.Errorf("after the lock, locked_rows is %s", got)
	}
}

func TestALockedRowHoldsUpOnlyThoseWhoNeedIt(t *testing.T) {
	t.Parallel()
	for name, database := range servers {
		for row, blocked := range map[string]int{lockedTeacher: 10, lockedRecord: 1} {
			t.Run(name+"/"+row, func(t *testing.T) {
				t.Parallel()
				url := database(t)
				storetest.New(t, url, crowd)
				expectIsolated(t, url, row, blocked, start(t, url, selection.Batch), start(t, url, selection.Batch))
			})
		}
	}
}

func TestEveryStrategySetsALockedTeacherAside(t *testing.T) {
	t.Parallel()
	for _, strategy := range selection.Strategies[1:] {
		t.Run(string(strategy), func(t *testing.T) {
			t.Parallel()
			url := need.MySQL(t)
			storetest.New(t, url, crowd)
			e := start(t, url, strategy)
			release, blocked := holdLock(t, storetest.SQL(t, url), lockedTeacher), e.selects(0, 0)
			must.Eventually(t, "the lock is found", func() bool { return e.send(blocked) == selection.Busy && e.metric("locked_rows") == "1" })
			if code := e.settle(t, e.selects(1, 1)); code != selection.OK {
				t.Errorf("another student got %s", code)
			}
			release()
			if code := e.settle(t, blocked); code != selection.OK {
				t.Errorf("after the lock: %s", code)
			}
		})
	}
}

func TestALockedRosterRowHoldsUpNobody(t *testing.T) {
	for name, database := range servers {
		t.Run(name, func(t *testing.T) {
			url := database(t)
			storetest.New(t, url, crowd)
			e, db := start(t, url, selection.Batch), storetest.SQL(t, url)
			storetest.Exec(t, db, `UPDATE teacher SET majors = '["软件工程"]'`) // so that the student's row is read
			defer holdLock(t, db, "student WHERE id = 'S000000'")()
			if code := e.settle(t, e.selects(0, 0)); code != selection.OK {
				t.Errorf("got %s", code)
			}
		})
	}
}
