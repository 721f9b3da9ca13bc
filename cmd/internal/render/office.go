package render

import (
	"strconv"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
)

// officeRows is how much of a long list is shown unless all of it is asked for.
const officeRows = 15

var (
	studentHeader = selection.Textf("Student")
	teacherHeader = selection.Textf("Teacher")
	majorHeader   = selection.Textf("Major")
)

// listing prints a titled table, or nothing if it has no rows.
func listing[Row any](p *Printer, title selection.Text, all bool, header []selection.Text, rows []Row, cells func(Row) []string) {
	if len(rows) == 0 {
		return
	}
	shown := rows
	if !all {
		shown = rows[:min(len(rows), officeRows)]
	}
	p.Blank()
	p.Linef("%s (%d)", title, len(rows))
	p.Table(header, mapCells(shown, cells))
	if hidden := len(rows) - len(shown); hidden > 0 {
		p.Linef("… and %d more; --all lists them.", hidden)
	}
}

func (p *Printer) lines(texts []selection.Text) {
	for _, text := range texts {
		p.Line(text)
	}
}

// Warnings prints each warning on a line.
func (p *Printer) Warnings(warnings []selection.Text) {
	for _, warning := range warnings {
		p.Linef("Warning: %s.", warning)
	}
}

// Round prints a round with its times.
func (p *Printer) Round(round *query.RoundView) {
	if round == nil {
		p.Linef("There is no round yet; `duoselect round create` starts one.")
		return
	}
	p.lines(round.Lines)
}

// Status prints how far the cohort has come.
func (p *Printer) Status(s query.Status, all bool) {
	if s.Rehearsal {
		p.Linef("This cohort is a rehearsal.")
	}
	p.Round(s.Round)
	p.Blank()
	p.Linef("Students: %d (%d placed, %d waiting, %d chose but lost, %d never chose)", s.Students, s.Placed, s.Waiting, s.ChoseButLost, s.NeverChose)
	p.Linef("Seats:    %d (%d held, %d free)", s.Seats, s.Held, s.Free)

	listing(p, selection.Textf("Students with no seat and no list"), all,
		[]selection.Text{studentHeader, majorHeader, selection.Textf("So far")}, s.NotChosen,
		func(n query.NotChosen) []string { return []string{n.Label(), n.Major, n.Outcome.Label().In(p.Lang)} })

	listing(p, selection.Textf("Teachers who have not answered"), all,
		[]selection.Text{teacherHeader, selection.Textf("Waiting ## a count"), selection.Textf("Free")}, s.Silent(),
		func(t query.TeacherStatus) []string {
			return []string{t.Label(), strconv.Itoa(t.Unanswered), strconv.Itoa(t.Free)}
		})

	demand := selection.Textf("Asked ## a count in a table")
	if s.Round != nil && s.Round.Mode == selection.Ranked {
		demand = selection.Textf("First choice of")
	}
	listing(p, selection.Textf("Demand against seats, most wanted first"), all,
		[]selection.Text{teacherHeader, demand, selection.Textf("Capacity"), selection.Textf("Held"), selection.Textf("Free")}, s.ByDemand(),
		func(t query.TeacherStatus) []string {
			return append([]string{t.Label()}, mapCells([]int{t.Demand, t.Capacity, t.Held, t.Free}, strconv.Itoa)...)
		})
	p.shortfalls(s, all)
	p.limits(selection.Textf("Quotas"), selection.Textf("Type ## of a student"), s.Quotas, all)
	p.limits(selection.Textf("Topics"), selection.Textf("Topic"), s.Topics, all)
	p.Warnings(s.Warnings)
}

func (p *Printer) shortfalls(s query.Status, all bool) {
	listing(p, selection.Textf("Incomplete lists"), all,
		[]selection.Text{studentHeader, majorHeader, selection.Textf("Choices ## a count")}, s.Incomplete,
		func(l query.ShortList) []string { return []string{l.Label(), l.Major, strconv.Itoa(l.Choices)} })
	listing(p, selection.Textf("Teachers under their minimum"), all,
		[]selection.Text{teacherHeader, selection.Textf("Held"), selection.Textf("Minimum")}, s.UnderMinimum(),
		func(t query.TeacherStatus) []string {
			return []string{t.Label(), strconv.Itoa(t.Held), strconv.Itoa(t.Minimum)}
		})
}

func (p *Printer) limits(title, kind selection.Text, limits []query.LimitStatus, all bool) {
	listing(p, title, all,
		[]selection.Text{teacherHeader, kind, selection.Textf("Capacity"), selection.Textf("Held"), selection.Textf("Free")}, limits,
		func(l query.LimitStatus) []string {
			return append([]string{l.Teacher.Label(), l.Name()}, mapCells([]int{l.Capacity, l.Held, l.Free}, strconv.Itoa)...)
		})
}

// Plan prints what a step does, less its question and its last word.
func (p *Printer) Plan(plan office.Plan, all bool) {
	p.lines(plan.Details)
	if plan.Placement != nil {
		p.placement(plan, all)
	}
	p.Warnings(plan.Warnings)
}

// Moves prints whom a step affects.
func (p *Printer) Moves(moves []office.Move, all bool) {
	listing(p, selection.Textf("Students affected"), all,
		[]selection.Text{studentHeader, selection.Textf("With"), selection.Textf("Afterwards")}, moves,
		func(m office.Move) []string {
			return []string{m.Student.Label(), m.Origin(), afterwards(m).In(p.Lang)}
		})
}

func afterwards(m office.Move) selection.Text {
	switch {
	case m.State.HoldsSeat():
		return selection.Textf("confirmed with %s", m.Destination())
	case m.To.ID != "":
		return selection.Textf("waits with %s, choice %d", m.Destination(), m.Rank)
	case m.State == selection.Selecting:
		return selection.Textf("no choice in this pass")
	}
	return selection.Textf("no teacher")
}

func (p *Printer) placement(plan office.Plan, all bool) {
	sum := plan.Placement
	var rows [][]string
	add := func(got selection.Text, students int) {
		if students > 0 {
			share := strconv.FormatFloat(100*float64(students)/float64(sum.Students), 'f', 1, 64) + "%"
			rows = append(rows, []string{got.In(p.Lang), strconv.Itoa(students), share})
		}
	}
	for i, students := range sum.ByRank {
		add(seatGot(i+1), students)
	}
	add(seatGot(0), sum.Filled)
	add(selection.Textf("no seat"), len(sum.Left))
	got := selection.Textf("Got ## a column")
	if len(rows) > 0 {
		p.Table([]selection.Text{got, selection.Textf("Students ## a count"), selection.Textf("Share")}, rows)
	}
	if all {
		listing(p, selection.Textf("Placed ## a list"), all, []selection.Text{studentHeader, teacherHeader, got}, plan.Moves,
			func(m office.Move) []string {
				return []string{m.Student.Label(), m.Destination(), seatGot(m.Rank).In(p.Lang)}
			})
	}
	listing(p, selection.Textf("Left without a seat"), all,
		[]selection.Text{studentHeader, majorHeader, selection.Textf("Why")}, sum.Left,
		func(l office.Left) []string { return []string{l.Label(), l.Major, l.Reason().In(p.Lang)} })
}

func seatGot(rank int) selection.Text {
	if rank == 0 {
		return selection.Textf("a seat that was left")
	}
	return selection.Textf("choice %d", rank)
}
