package engine

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/guard"
)

// maxLockPause is the longest wait between two tries for a teacher's lock.
const maxLockPause = 16 * time.Millisecond

// redisLock decides under a Redis lock on each teacher whose seats may change.
// The version check fences a lock that expired, and is all there is without Redis.
func (e *Engine) redisLock(j *job) error {
	teachers := append(selection.TeachersOf(j.Wishes()), j.From)
	slices.Sort(teachers)
	for _, teacher := range slices.Compact(teachers) {
		if teacher == "" {
			continue
		}
		if !e.awaitLock(j, teacher) {
			return nil
		}
		defer e.Redis.UnlockTeacher(j.Roster.Cohort, teacher, j.RequestID)
	}
	return e.optimistic(j)
}

func (e *Engine) awaitLock(j *job, teacher selection.TeacherID) bool {
	for pause := time.Millisecond; time.Now().Before(j.deadline); pause = min(2*pause, maxLockPause) {
		if e.Redis.LockTeacher(j.Roster.Cohort, teacher, j.RequestID) {
			return true
		}
		time.Sleep(rand.N(pause))
	}
	return false
}

// redisStock lets only those who got a seat from the counter queue for the
// teacher's row. The others ask SQL without a lock, since only SQL may say full.
func (e *Engine) redisStock(j *job) (err error) {
	cohort := j.Roster.Cohort
	stock, stocked := guard.StockUnknown, j.Teacher
	takesSeat := j.Action == selection.Select || j.Action == selection.Switch
	if takesSeat {
		stock, stocked = e.takeStock(j)
	}
	if stock == guard.StockEmpty || stock == guard.StockUnreachable {
		err = e.optimistic(j)
	} else {
		err = e.pessimistic(j)
	}

	tookEffect := j.answer.Code == selection.OK && !j.answer.Replayed
	switch {
	case stock == guard.StockTaken && (!tookEffect || j.answer.Teacher != stocked || !j.answer.State.HoldsSeat()):
		e.Redis.GiveStock(cohort, stocked, 1)
	case stock == guard.StockUnknown && takesSeat:
		e.seedStock(j, stocked)
	}
	switch {
	case tookEffect && j.Action == selection.Switch:
		e.Redis.GiveStock(cohort, j.From, 1)
	case tookEffect && (j.Action == selection.Withdraw || j.Action == selection.Reject):
		e.Redis.GiveStock(cohort, j.Teacher, len(j.Students))
	}
	return err
}

// takeStock tries the counter of each wish's teacher, until one is not empty. Counters are
// by teacher alone: it is the teacher's row that callers queue for, whatever the topic or quota.
func (e *Engine) takeStock(j *job) (stock guard.Stock, teacher selection.TeacherID) {
	for _, teacher = range selection.TeachersOf(j.Wishes()) {
		if stock = e.Redis.TakeStock(j.Roster.Cohort, teacher); stock != guard.StockEmpty {
			break
		}
	}
	return stock, teacher
}

func (e *Engine) seedStock(j *job, id selection.TeacherID) {
	ctx, cancel := context.WithDeadline(context.Background(), j.deadline)
	defer cancel()
	if teacher, found, _ := e.Store.Teacher(ctx, id); found { // failing that, the next request seeds it
		e.Redis.SeedStock(j.Roster.Cohort, id, teacher.Remain)
	}
}
