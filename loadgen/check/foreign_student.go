package check

import (
	"maps"
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A foreignStudent is one student's part in a storm on another system.
type foreignStudent struct {
	*checker
	student plan.Student
	// rows counts the student's final rows by teacher.
	rows map[plan.Teacher]int
	// replaces assumes that a selection removes the student's other row.
	replaces bool

	writes   []write
	holdings map[plan.Teacher]holding
}

// check explains the student's rows and answers, and notes when they held each seat.
func (f *foreignStudent) check(pending []write) {
	f.writes, f.holdings = append(f.writesOf(f.byStudent[f.student]), pending...), map[plan.Teacher]holding{}
	for _, w := range f.writes {
		if _, known := f.holdings[w.teacher]; !known && w.op == plan.Select {
			f.holdings[w.teacher] = f.holdingOf(w.teacher)
		}
		if w.op == plan.Select && w.sure {
			f.seats[w.teacher].taken = append(f.seats[w.teacher].taken, w.cause)
		}
	}
	if explained := f.checkLimit() && (f.storm.After == nil || f.checkRows()) && f.checkRefusals(); !explained {
		f.mayHaveHeldAnything()
		return
	}
	for t, h := range f.holdings {
		seats := &f.seats[t]
		seats.possible = append(seats.possible, h.possible...)
		for _, span := range h.certain {
			seats.holdCertainly(f.lastGranted(t, span.From), span)
		}
	}
}

// lastGranted returns the success that last gave the student t's seat before a moment.
func (f *foreignStudent) lastGranted(t plan.Teacher, before time.Duration) *decision {
	var last write
	for _, w := range f.writes {
		if w.sure && w.op == plan.Select && w.teacher == t && w.span.To < before && w.span.To >= last.span.To {
			last = w
		}
	}
	return last.cause
}

// mayHaveHeldAnything keeps a student who has a finding from causing others, such as a false `full`.
func (f *foreignStudent) mayHaveHeldAnything() {
	for _, d := range f.byStudent[f.student] {
		if d.Op == plan.Select && (!d.refused() || f.rows[d.Teacher] > 0) {
			f.seats[d.Teacher].possible = append(f.seats[d.Teacher].possible, history.Span{From: d.span.From, To: forever})
		}
	}
	for t := range f.rows {
		f.seats[t].possible = append(f.seats[t].possible, history.Span{To: forever})
	}
}

// holdingOf works out when the student held t's seat.
func (f *foreignStudent) holdingOf(t plan.Teacher) holding {
	// With one seat each, systems often ignore which teacher a withdrawal names.
	withdrawsAny := f.cohort.Foreign.SeatsPerStudent == 1 || !f.cohort.Foreign.WithdrawNamesTeacher
	var adds, removes []write
	for _, w := range f.writes {
		switch {
		case w.teacher == t && w.op == plan.Select:
			adds = append(adds, w)
		case w.teacher == t, w.op == plan.Select && f.replaces:
			removes = append(removes, w)
		case w.op == plan.Withdraw && withdrawsAny:
			w.sure = false
			removes = append(removes, w)
		}
	}
	return newHolding(adds, removes, f.storm.After != nil && f.rows[t] == 0)
}

func (f *foreignStudent) fail(kind Kind, message string, proof []*decision) bool {
	f.report(f.aboutStudent(kind, f.student), message, requestsOf(proof)...)
	return false
}

// requests returns the student's requests that match, as proof.
func (f *foreignStudent) requests(match func(*decision) bool) []*decision {
	return slices.DeleteFunc(slices.Clone(f.byStudent[f.student]), func(d *decision) bool { return !match(d) })
}

// checkLimit checks that the student never had more seats than allowed, nor one seat twice.
func (f *foreignStudent) checkLimit() bool {
	limit, total := f.cohort.Foreign.SeatsPerStudent, 0
	granted := func(d *decision) bool { return d.Op == plan.Select && !d.refused() && f.rows[d.Teacher] > 0 }
	for _, t := range slices.Sorted(maps.Keys(f.rows)) {
		if total += f.rows[t]; f.rows[t] > 1 {
			return f.fail(Duplicate, f.say("has %d rows with teacher %s", f.rows[t], f.cohort.TeacherID(t)), f.requests(granted))
		}
	}
	if total > limit {
		return f.fail(Duplicate, f.say("holds %d seats in the final state, and may hold %d", total, limit), f.requests(granted))
	}
	var certain []history.Span
	for _, h := range f.holdings {
		certain = append(certain, h.certain...)
	}
	if over := overlapOf(certain, limit+1); len(over) > 0 {
		message := f.say("was granted more seats at once than the %d allowed", limit)
		return f.fail(Duplicate, message, f.requests(func(d *decision) bool { return d.succeeded() && d.span.To <= over[0].From }))
	}
	return true
}

// checkRows holds the final rows against the answers.
func (f *foreignStudent) checkRows() bool {
	for _, t := range slices.Sorted(maps.Keys(f.rows)) {
		about, id := func(d *decision) bool { return d.Teacher == t }, f.cohort.TeacherID(t)
		if h, asked := f.holdings[t]; !asked {
			return f.fail(RefusalApplied, f.say("has a row with teacher %s, which no success accounts for", id), f.requests(about))
		} else if !lasts(h.possible) {
			return f.fail(LostDecision, f.say("was told that they withdrew from teacher %s, but the row is still there", id), f.requests(about))
		}
	}
	for _, t := range slices.Sorted(maps.Keys(f.holdings)) {
		if f.rows[t] == 0 && lasts(f.holdings[t].certain) {
			return f.fail(LostDecision, f.say("was told that they have teacher %s, but there is no such row", f.cohort.TeacherID(t)), f.requests((*decision).succeeded))
		}
	}
	// Selections that replace each other must still leave one row.
	selections := slices.DeleteFunc(slices.Clone(f.writes), func(w write) bool { return w.op != plan.Select })
	withdrawals := slices.DeleteFunc(slices.Clone(f.writes), func(w write) bool { return w.op == plan.Select })
	if len(f.rows) == 0 && lasts(newHolding(selections, withdrawals, false).certain) {
		return f.fail(LostDecision, f.say("was told that they have a seat, but has no row"), f.requests((*decision).succeeded))
	}
	return true
}

// checkRefusals finds, for each refusal that is about the student, a moment at which it may have been true.
func (f *foreignStudent) checkRefusals() bool {
	var possible []history.Span
	for _, h := range f.holdings {
		possible = append(possible, h.possible...)
	}
	atLimit, busy := overlapOf(possible, f.cohort.Foreign.SeatsPerStudent), f.busyTimes(f.byStudent[f.student])
	if f.replaces {
		atLimit = nil
	}
	for _, d := range f.byStudent[f.student] {
		h := f.holdings[d.Teacher]
		untrue := d.Op == plan.Select && d.Code == history.AlreadySelected && !touches(atLimit, d.span) && !touches(h.possible, d.span) && !touches(busy, d.span) ||
			d.Op == plan.Withdraw && d.Code == history.NotHeld && covers(h.certain, d.span)
		if untrue {
			before := f.requests(func(other *decision) bool { return other.succeeded() && other.span.To < d.span.From })
			return f.fail(FalseRefusal, f.say("a %s got %s, which was true at no moment of the request", d.Op, d.Code), append(before, d))
		}
	}
	return true
}
