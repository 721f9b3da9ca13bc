package check_test

import (
	"math"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// someOrderExplains tries every order of a small storm's requests that their times
// allow, on every honest system. It shares nothing with the checker's reasoning by spans.
func (m *simulation) someOrderExplains() bool {
	for _, replaces := range []bool{false, m.Foreign.SeatsPerStudent == 1} {
		search := orderSearch{m, honestSystem{Cohort: m.Cohort, replaces: replaces, lenient: true}, map[searchState]bool{}}
		if search.from(searchState{}) {
			return true
		}
	}
	return false
}

type searchState struct {
	done uint // a bit for each request
	rows rowSet
}

type orderSearch struct {
	storm  *simulation
	system honestSystem
	tried  map[searchState]bool
}

func (o orderSearch) from(at searchState) bool {
	requests := o.storm.storm.Requests
	if at.done == 1<<len(requests)-1 || o.tried[at] {
		return at.done == 1<<len(requests)-1 && at.rows == o.storm.rows
	}
	o.tried[at] = true
	firstEnd := time.Duration(math.MaxInt64)
	for i := range requests {
		if at.done&(1<<i) == 0 {
			firstEnd = min(firstEnd, o.end(&requests[i]))
		}
	}
	for i := range requests {
		if at.done&(1<<i) != 0 || requests[i].Sent > firstEnd {
			continue
		}
		for _, rows := range o.results(at.rows, &requests[i]) {
			if o.from(searchState{at.done | 1<<i, rows}) {
				return true
			}
		}
	}
	return false
}

func (o orderSearch) end(r *history.Request) time.Duration {
	switch r.Code {
	case history.NoReply:
		return math.MaxInt64
	case history.OK:
		return r.Answered + o.system.Foreign.Settle
	}
	return r.Answered
}

// results are the states in which the request may leave the rows, given its answer.
func (o orderSearch) results(rows rowSet, r *history.Request) []rowSet {
	next, code := o.system.decide(rows, r)
	after := []rowSet{next}
	if f := o.system.Foreign; r.Op == plan.Withdraw && (f.SeatsPerStudent == 1 || !f.WithdrawNamesTeacher) {
		after = append(after, rows&^rowsOf(r.Student))
	}
	holds := rows&row(r.Student, r.Teacher) != 0
	switch {
	case r.Code == history.NoReply:
		return append(after, rows)
	case r.Code == history.OK && code == history.OK:
		return after
	case r.Code == history.Full && o.system.full(rows, r.Teacher),
		r.Code == history.AlreadySelected && (holds || code == history.AlreadySelected),
		r.Code == history.NotHeld && r.Op == plan.Withdraw && !holds:
		return []rowSet{rows}
	}
	return nil
}
