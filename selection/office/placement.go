package office

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/place"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
)

// PlaceStudents seats, after the deadline, those who have no seat.
type PlaceStudents struct {
	Method selection.Source // FromStable or FromOptimal
	// Fill then gives the remaining eligible seats to those whose lists ran out or who never chose.
	Fill bool
	// LotterySeed, unless zero, replaces the seed that the round was given at its creation.
	LotterySeed int64
	// Rankings, if any, replace those teachers' rankings on file.
	Rankings roster.Lists `json:"-"`
}

// Placement sums up a placement. Its seats are the plan's moves.
type Placement struct {
	Method      selection.Source `json:"method"`
	LotterySeed int64            `json:"lottery_seed"`
	Students    int              `json:"students"` // who had no seat
	Placed      int              `json:"placed"`   // Filled included
	// ByRank counts those who got their first choice, their second, and so on.
	ByRank    []int `json:"by_rank"`
	RankSum   int   `json:"rank_sum"`
	Filled    int   `json:"filled"`
	SeatsLeft int   `json:"seats_left"`
	// ShortOfMinimum counts the seats by which teachers stay under their minimums.
	ShortOfMinimum int `json:"short_of_minimum,omitempty"`
	// Unproven says that topics and quotas cross, so that a better placement may exist.
	Unproven bool   `json:"unproven,omitempty"`
	Left     []Left `json:"left"`
}

// Left is a student whom a placement leaves without a seat.
type Left struct {
	query.Person
	Major string          `json:"major"`
	Why   selection.Cause `json:"why"`
	// NoSeatToFill says that filling found no seat open to the student either.
	NoSeatToFill bool `json:"no_seat_to_fill"`
}

// Reason words why the student is left.
func (l Left) Reason() selection.Text { return selection.LeftBecause(l.Why, l.NoSeatToFill) }

var placementMethods = map[selection.Source]func(place.Problem) place.Placement{
	selection.FromStable:  place.Stable,
	selection.FromOptimal: place.Optimal,
}

func (p PlaceStudents) plan(d *draft) error {
	solve, ok := placementMethods[p.Method]
	if !ok {
		return selection.Refusef("the method must be stable or optimal, not %q", p.Method)
	}
	if err := d.seal(); err != nil {
		return err
	}
	people, err := query.LoadEnrolled(d.snap)
	if err != nil {
		return err
	}
	rankings, err := p.rankings(d, people)
	if err != nil {
		return err
	}
	choosers, err := d.snap.Choosers()
	if err != nil {
		return err
	}
	d.take(selection.StepPlace)
	d.round.LotterySeed = cmp.Or(p.LotterySeed, d.round.LotterySeed)
	open := people.Vacancies(d.round)
	open.Seed = strconv.FormatInt(d.round.LotterySeed, 10)
	addLists(open, people, d.round, rankings)
	seats := solve(open.Problem)
	if p.Fill {
		seats = place.Fill(open.Problem, seats, func(s int) bool { return choosers[selection.StudentID(open.Students[s].ID)] })
	}

	d.Placement = &Placement{Method: p.Method, LotterySeed: d.round.LotterySeed, Students: len(seats), ByRank: []int{}, Left: []Left{}, Unproven: place.Crossed(open.Problem)}
	for s, seat := range seats {
		record := people.Records[selection.StudentID(open.Students[s].ID)]
		if seat.Teacher == place.Nobody {
			p.passOver(d, Left{people.Student(record.Student), record.Major, whyLeft(record, open.Students[s], choosers[record.Student]), p.Fill})
			continue
		}
		choice := selection.Choice{Teacher: open.Offered[seat.Teacher].ID}
		if d.round.ByTopic {
			choice = open.OfferedTopics[seat.Topic].Choice()
		}
		d.seat(people, record, choice, seat.Rank)
	}
	d.Placement.ShortOfMinimum = seats.ShortOfMinimum(open.Problem)
	d.Placement.SeatsLeft = open.Seats() - d.Placement.Placed
	p.describe(d, open.Problem, len(rankings))
	return nil
}

// seat adds one seat of the placement. Rank 0 is a seat from filling.
func (d *draft) seat(people query.Enrolled, before selection.Record, choice selection.Choice, rank int) {
	sum := d.Placement
	cmd := d.command(selection.Place, "", before.Student)
	cmd.Teacher, cmd.Topic, cmd.Source = choice.Teacher, choice.Topic, sum.Method
	sum.Placed++
	sum.RankSum += rank
	if rank == 0 {
		cmd.Source = selection.FromFill
		sum.Filled++
	} else {
		sum.ByRank = append(sum.ByRank, make([]int, max(rank-len(sum.ByRank), 0))...)
		sum.ByRank[rank-1]++
	}
	move := moveOf(people, before, selection.Record{State: selection.Confirmed, Teacher: choice.Teacher, Topic: choice.Topic})
	move.Rank = rank
	d.Moves = append(d.Moves, move)
}

func (p PlaceStudents) passOver(d *draft, left Left) {
	d.Placement.Left = append(d.Placement.Left, left)
	facts := &d.command(selection.PassOver, "", selection.StudentID(left.ID)).Facts
	if facts.Cause, facts.Source = left.Why, p.Method; p.Fill {
		facts.Source = selection.FromFill
	}
}

func (p PlaceStudents) describe(d *draft, problem place.Problem, rankings int) {
	sum := d.Placement
	switch {
	case p.Method == selection.FromStable:
		d.detail("Method: stable. Contested seats go by the teacher's ranking (%d on file), then by grade average, then by lottery.", rankings)
	case slices.ContainsFunc(problem.Teachers, func(t place.Teacher) bool { return t.Held < t.Minimum }):
		d.detail("Method: optimal. The most students are placed, then teachers come closest to their minimums, and then the sum of ranks is least; ties go by lottery.")
	default:
		d.detail("Method: optimal. The most students are placed, and then the sum of ranks is least; ties go by lottery.")
	}
	if slices.ContainsFunc(problem.Students, func(s place.Student) bool { return s.Incomplete }) {
		d.detail("Lists of fewer than %d choices get only the seats that complete lists leave.", d.round.MinChoices)
	}
	d.detail("Lottery seed: %d.", sum.LotterySeed)
	d.detail("Of %s without a seat, %d placed and %d left. Sum of ranks: %d. Seats still free: %d.",
		query.StudentCount(sum.Students), sum.Placed, len(sum.Left), sum.RankSum, sum.SeatsLeft)
	if !p.Fill && len(sum.Left) > 0 && sum.SeatsLeft > 0 {
		d.warn("students are left while seats are free; filling (%s) gives them those that their majors allow", selection.NextFill(p.Method, sum.LotterySeed))
	}
	if sum.Unproven {
		d.warn("topics and quotas cross: every limit holds, but the result is not proven best")
	}
	if sum.ShortOfMinimum > 0 {
		d.warn("teachers stay %s short of their minimums", query.SeatCount(sum.ShortOfMinimum))
	}
	if sum.Placed > 0 && !d.round.HidesResults() {
		d.warn("students see their seats at once in this round, before it is published")
	}
	d.note(selection.PlaceRound).Facts.Placement = &selection.PlacementTotals{
		Method: p.Method, Students: sum.Students, Placed: sum.Placed, Filled: sum.Filled, LotterySeed: sum.LotterySeed,
	}
	d.Question = selection.Textf("Place %s as shown?", query.StudentCount(sum.Placed))
	d.Done = selection.Textf("Placed %s.", query.StudentCount(sum.Placed))
}
