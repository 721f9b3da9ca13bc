package guard

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/duoselect/duoselect/selection"
)

// This file is what the two Redis strategies ask of Redis. Nothing here decides
// a seat, so every call may fail, expire or be flushed without harm.

const (
	teacherLockLifetime = time.Second
	stockLifetime       = 2 * time.Second
)

var (
	unlockScript = redis.NewScript(`if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end return 0`)
	takeScript   = redis.NewScript(`
		local stock = redis.call('GET', KEYS[1])
		if not stock then return 0 end
		if tonumber(stock) <= 0 then return 1 end
		redis.call('DECR', KEYS[1])
		return 2`)
	giveScript = redis.NewScript(`if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('INCRBY', KEYS[1], ARGV[1]) end return 0`)
)

func lockKey(cohort string, teacher selection.TeacherID) string {
	return redisKey(cohort, "lock:"+string(teacher))
}

// LockTeacher tries once for a teacher's lock. It is false only where another
// owner has it: without Redis there is no lock to wait for.
func (r *Redis) LockTeacher(cohort string, teacher selection.TeacherID, owner string) bool {
	var locked bool
	answered := r.try(func(ctx context.Context) (err error) {
		locked, err = r.client().SetNX(ctx, lockKey(cohort, teacher), owner, teacherLockLifetime).Result()
		return err
	})
	return locked || !answered
}

// UnlockTeacher releases a teacher's lock, if owner still has it.
func (r *Redis) UnlockTeacher(cohort string, teacher selection.TeacherID, owner string) {
	r.try(func(ctx context.Context) error {
		return unlockScript.Run(ctx, r.client(), []string{lockKey(cohort, teacher)}, owner).Err()
	})
}

// Stock is what became of an attempt to take from a teacher's seat counter.
type Stock int

// The results of TakeStock, the first three as its script numbers them.
const (
	StockUnknown Stock = iota // the counter has expired
	StockEmpty
	StockTaken
	StockUnreachable
)

func stockKey(cohort string, teacher selection.TeacherID) string {
	return redisKey(cohort, "stock:"+string(teacher))
}

// TakeStock takes one seat from a teacher's counter.
func (r *Redis) TakeStock(cohort string, teacher selection.TeacherID) Stock {
	var stock int
	if !r.try(func(ctx context.Context) (err error) {
		stock, err = takeScript.Run(ctx, r.client(), []string{stockKey(cohort, teacher)}).Int()
		return err
	}) {
		return StockUnreachable
	}
	return Stock(stock)
}

// GiveStock puts seats back into a teacher's counter, if there is one.
func (r *Redis) GiveStock(cohort string, teacher selection.TeacherID, seats int) {
	r.try(func(ctx context.Context) error {
		return giveScript.Run(ctx, r.client(), []string{stockKey(cohort, teacher)}, seats).Err()
	})
}

// SeedStock starts a short-lived counter for a teacher who has none.
func (r *Redis) SeedStock(cohort string, teacher selection.TeacherID, remain int) {
	r.try(func(ctx context.Context) error {
		return r.client().SetNX(ctx, stockKey(cohort, teacher), remain, stockLifetime).Err()
	})
}
