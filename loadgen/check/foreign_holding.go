package check

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A write is a request that changed a row at some moment of its span, or may have.
type write struct {
	op      plan.Op
	teacher plan.Teacher
	span    history.Span
	// sure is set when it certainly took effect. cause is nil for a request of an earlier storm.
	sure  bool
	cause *decision
}

func (c *checker) writesOf(decisions []*decision) (writes []write) {
	for _, d := range decisions {
		w := write{op: d.Op, teacher: d.Teacher, span: history.Span{From: d.span.From, To: forever}, sure: d.succeeded(), cause: d}
		if w.sure {
			w.span.To = d.span.To + c.cohort.Foreign.Settle
		}
		if !d.refused() {
			writes = append(writes, w)
		}
	}
	return writes
}

// A holding is when one row existed under every order of its writes, and when under some. Both lists are ordered and disjoint.
type holding struct{ certain, possible []history.Span }

// newHolding works out a row's holding. goneAtEnd says that the final state lacks the row.
func newHolding(adds, removes []write, goneAtEnd bool) holding {
	var sure, all []keyedTime
	lastRemoval := time.Duration(-1)
	for _, r := range removes {
		all, lastRemoval = append(all, keyedTime{r.span.To, r.span.From}), max(lastRemoval, r.span.To)
		if r.sure {
			sure = append(sure, keyedTime{r.span.From - 1, r.span.To})
		}
	}
	// surelyGone(x) is when a removal that began after x had ended; mayBeGone(x) when the first that had not ended by x began.
	surelyGone, mayBeGone := leastFrom(sure), leastFrom(all)
	var h holding
	for _, a := range adds {
		if until := mayBeGone(a.span.From); a.sure && a.span.To < until {
			h.certain = append(h.certain, history.Span{From: a.span.To, To: until})
		}
		until := surelyGone(a.span.To)
		if goneAtEnd {
			// A row that is not there at the end was removed in time, or never added.
			until = min(until, lastRemoval)
		}
		if a.span.From <= until {
			h.possible = append(h.possible, history.Span{From: a.span.From, To: until})
		}
	}
	return holding{strictlyInside(overlapOf(h.certain, 1)), overlapOf(h.possible, 1)}
}

// strictlyInside takes the ends off spans, since requests that share a clock tick may have acted in either order.
func strictlyInside(spans []history.Span) (inside []history.Span) {
	for _, span := range spans {
		if span.From++; span.To != forever {
			span.To--
		}
		if span.From <= span.To {
			inside = append(inside, span)
		}
	}
	return inside
}

type keyedTime struct{ key, value time.Duration }

// leastFrom returns a function that gives the least value among the keys from x on, or forever.
func leastFrom(entries []keyedTime) func(x time.Duration) time.Duration {
	slices.SortFunc(entries, func(a, b keyedTime) int { return cmp.Compare(a.key, b.key) })
	for i := len(entries) - 2; i >= 0; i-- {
		entries[i].value = min(entries[i].value, entries[i+1].value)
	}
	return func(x time.Duration) time.Duration {
		if i := sort.Search(len(entries), func(i int) bool { return entries[i].key >= x }); i < len(entries) {
			return entries[i].value
		}
		return forever
	}
}

// lasts reports whether ordered spans reach the final state.
func lasts(ordered []history.Span) bool {
	return len(ordered) > 0 && ordered[len(ordered)-1].To == forever
}

// covers reports whether one of the ordered, disjoint spans holds all of span.
func covers(ordered []history.Span, span history.Span) bool {
	i := sort.Search(len(ordered), func(i int) bool { return ordered[i].To >= span.To })
	return i < len(ordered) && ordered[i].From <= span.From
}
