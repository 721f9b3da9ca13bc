package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// The sizes of the scenarios that aim at one race. A small cohort shrinks them.
const (
	crowd          = 250 // students after one seat, and the widest burst
	lastSeats      = 6
	largestToFill  = 2000 // a teacher with more seats is not worth filling first
	duplicators    = 100
	copiesOfAToken = 20
	tabUsers       = 250
	tabsEach       = 4
	churnTeachers  = 12
	churnGroup     = 3
	racers         = 400
	racersEach     = 6 // for one teacher, to stay inside the default rate limit
	rankedTeachers = 12
	rankedChoices  = 3
)

var errCannotFill = selection.Refusef("it needs full teachers, and the cohort has too few students to fill one")

// rush is the opening minute: everyone signs in, looks, and works down their wishes.
func (d *draw) rush() (Plan, error) {
	var p Plan
	for _, s := range d.take(len(d.unused)) {
		p.Race = append(p.Race, Visit{step(SignIn, s), step(ReadTeachers, s), d.selectWishes(s, d.wishes(s), d.Backups)})
	}
	return p, nil
}

// lastSeat fills teachers to one short, then sends a crowd at each.
func (d *draw) lastSeat() (Plan, error) {
	var p Plan
	size := d.crowdSize()
	for _, t := range d.smallestFirst(d.teachers) {
		if len(p.Race) == lastSeats || d.capacity(t) > largestToFill || d.capacity(t) >= len(d.unused) {
			break
		}
		early, late := d.takeFor(t, d.capacity(t)-1), d.takeFor(t, size)
		if len(late) > 1 {
			p.Setup = append(p.Setup, seat(early, t)...)
			p.Race = append(p.Race, together(slices.Concat(seat(late, t)...)...))
		}
	}
	if len(p.Race) == 0 {
		return p, errCannotFill
	}
	return p, nil
}

// duplicates sends each token many times at once. Half the students then
// withdraw, so that a late copy of the selection has something to undo.
func (d *draw) duplicates() (Plan, error) {
	var p Plan
	for i, s := range d.take(duplicators) {
		visit := Visit{step(Select, s, d.among(d.openTo(s), 1)...).copies(copiesOfAToken), step(Resend, s)}
		if i%2 == 1 {
			visit = append(visit, step(Withdraw, s).copies(copiesOfAToken), step(Resend, s).copies(2))
		}
		p.Race = append(p.Race, visit)
	}
	return p, nil
}

// tabs has each student ask several teachers at once, and half of them then withdraw twice at once.
func (d *draw) tabs() (Plan, error) {
	var p Plan
	if len(d.teachers) < 2 {
		return p, selection.Refusef("it needs two teachers with seats")
	}
	for i, s := range d.take(tabUsers) {
		visit := selectAtOnce(s, d.among(d.openTo(s), tabsEach))
		if i%2 == 1 {
			visit = append(visit, step(Withdraw, s), step(Withdraw, s).joining())
		}
		p.Race = append(p.Race, visit)
	}
	return p, nil
}

func selectAtOnce(s Student, teachers []Teacher) Visit {
	var steps []Step
	for _, t := range teachers {
		steps = append(steps, step(Select, s, t))
	}
	return together(steps...)
}

// churn fills small groups of teachers, then has the holders leave, return and
// swap while as many outsiders press in.
func (d *draw) churn() (Plan, error) {
	var p Plan
	pool := d.smallestFirst(d.teachers)
	for group := range slices.Chunk(pool[:min(len(pool), churnTeachers)], churnGroup) {
		for _, t := range group {
			if d.capacity(t) > largestToFill || d.capacity(t) >= len(d.unused) {
				break
			}
			holders := d.takeFor(t, d.capacity(t))
			p.Setup = append(p.Setup, seat(holders, t)...)
			for _, s := range slices.Concat(holders, d.takeFor(t, d.capacity(t))) {
				p.Race = append(p.Race, d.churnVisit(s, d.eligible(s, group)))
			}
		}
	}
	if len(p.Race) == 0 {
		return p, errCannotFill
	}
	d.shuffle(p.Race)
	return p, nil
}

func (d *draw) churnVisit(s Student, group []Teacher) Visit {
	var visit Visit
	for range 2 {
		visit = append(visit, step(Switch, s, d.among(group, 2)...), step(Withdraw, s), step(Select, s, d.among(group, 2)...))
	}
	return visit
}

// confirmRace seats students, then has each leave just as their teacher answers.
func (d *draw) confirmRace() (Plan, error) {
	var p Plan
	pool, err := d.teachersWithCodes()
	for row := range racersEach {
		for _, t := range pool {
			if row >= d.capacity(t) || len(p.Race) == racers {
				continue
			}
			for _, s := range d.takeFor(t, 1) {
				p.Setup = append(p.Setup, Visit{step(Select, s, t)})
				p.Race = append(p.Race, d.leaveWhileAnswered(s))
			}
		}
	}
	return p, err
}

func (d *draw) leaveWhileAnswered(s Student) Visit {
	leave, answer := step(Withdraw, s), step(Confirm, s)
	if len(d.openTo(s)) > 1 && d.rand.IntN(4) == 0 {
		leave = step(Switch, s, d.among(d.openTo(s), 2)...)
	}
	if d.rand.IntN(2) == 0 {
		answer = step(Reject, s)
	}
	return d.crossing(answer, leave)
}

// deadline sends selections around the close, most thickly in its last
// moment. Those are repeated after it: a success must still replay.
func (d *draw) deadline() (Plan, error) {
	const spread, lastMoment = 100 * time.Millisecond, 2 * time.Millisecond
	p := Plan{Window: d.window()}
	if len(d.unused) < 4 {
		return p, selection.Refusef("it needs four students")
	}
	for _, s := range d.take(min(racers, len(d.unused)) / 4) {
		p.Setup = append(p.Setup, Visit{step(Select, s, d.among(d.openTo(s), 1)...)})
	}
	for i, s := range d.take(racers) {
		ask := step(Select, s, d.among(d.openTo(s), 1)...)
		visit := Visit{ask.at(time.Duration(d.rand.Int64N(int64(2*spread))) - spread)}
		if i%3 == 0 {
			visit = Visit{ask.at(-time.Duration(d.rand.Int64N(int64(lastMoment)))), step(Resend, s).at(5 * lastMoment)}
		}
		p.Race = append(p.Race, visit)
	}
	slices.SortStableFunc(p.Race, func(a, b Visit) int { return cmp.Compare(*a[0].At, *b[0].At) })
	return p, nil
}

// ranked has more students than seats file lists for a few teachers. After the
// deadline each student's first choice confirms and rejects at once, while the
// second choice, whose pass has not come, tries to confirm.
func (d *draw) ranked() (Plan, error) {
	p := Plan{Ranked: true, Window: 2 * d.window()}
	pool, err := d.teachersWithCodes()
	pool = d.smallestFirst(pool)[:min(len(pool), rankedTeachers)]
	seats := 0
	for _, t := range pool {
		seats += d.capacity(t)
	}
	for _, s := range d.take(min(racers, 2*seats)) {
		list := d.among(d.eligible(s, pool), rankedChoices)
		if len(list) == 0 {
			continue
		}
		p.Setup = append(p.Setup, Visit{step(Choices, s, d.among(list, 1)...), step(Choices, s, list...).copies(2)})
		answers := []Step{step(Confirm, s, list[0]), step(Reject, s, list[0])}
		if len(list) > 1 {
			answers = append(answers, step(Confirm, s, list[1]))
		}
		d.rand.Shuffle(len(answers), func(i, j int) { answers[i], answers[j] = answers[j], answers[i] })
		p.Race = append(p.Race, append(together(answers...), step(Choices, s, list[0])))
	}
	return p, err
}

// mixed has every student come back again and again to look, leave and choose
// anew, some of them in the manner of the other scenarios, until the round closes on them.
func (d *draw) mixed() (Plan, error) {
	p := Plan{Duration: d.Duration, Window: d.Duration - min(d.Duration/20, 250*time.Millisecond)}
	for _, s := range d.take(len(d.unused)) {
		visit := Visit{step(ReadTeachers, s), step(Withdraw, s)}
		visit = append(visit, d.mixedChoice(s, d.wishes(s))...)
		p.Race = append(p.Race, append(visit, step(ReadMe, s)))
	}
	return p, nil
}

func (d *draw) mixedChoice(s Student, wishes []Teacher) Visit {
	plain := Visit{d.selectWishes(s, wishes, d.Backups)}
	switch lot := d.rand.IntN(20); {
	case lot < 2:
		return Visit{plain[0].copies(2), step(Resend, s)}
	case lot < 4:
		return selectAtOnce(s, d.among(d.openTo(s), 2))
	case lot < 8:
		return append(plain, step(ReadRound, s), step(Switch, s, d.among(d.openTo(s), 2)...))
	case lot < 9:
		return append(plain, d.leaveWhileAnswered(s)...)
	default:
		return plain
	}
}
