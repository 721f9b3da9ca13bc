package office

import (
	"cmp"
	"maps"
	"strconv"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/place"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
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
	ByRank    []int  `json:"by_rank"`
	RankSum   int    `json:"rank_sum"`
	Filled    int    `json:"filled"`
	SeatsLeft int    `json:"seats_left"`
	Left      []Left `json:"left"`
}

// Left is a student whom a placement leaves without a seat.
type Left struct {
	query.Person
	Major string `json:"major"`
	Why   Why    `json:"why"`
	// NoSeatToFill says that filling found no seat open to the student either.
	NoSeatToFill bool `json:"no_seat_to_fill"`
}

// Why is the reason that a student's own wishes gave them no seat.
type Why string

// The reasons.
const (
	ChoicesFull   Why = "choices_full"
	ChoicesBarred Why = "choices_barred"
	LostEarlier   Why = Why(query.ChoseButLost)
	NoList        Why = Why(query.NeverChose)
)

var whyLabels = map[Why]selection.Text{
	ChoicesFull:   selection.Textf("every choice open to them is full"),
	ChoicesBarred: selection.Textf("every choice rejected them or no longer takes them"),
	LostEarlier:   selection.Textf("chose but lost, and has no list"),
	NoList:        query.NeverChose.Label(),
}

// Reason words why the student is left.
func (l Left) Reason() selection.Text {
	if l.NoSeatToFill {
		return selection.Textf("%s; no other seat is open to them", whyLabels[l.Why])
	}
	return whyLabels[l.Why]
}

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
	open := people.Vacancies()
	open.Seed = strconv.FormatInt(d.round.LotterySeed, 10)
	addLists(open, people, rankings)
	seats := solve(open.Problem)
	if p.Fill {
		seats = place.Fill(open.Problem, seats, func(s int) bool { return choosers[selection.StudentID(open.Students[s].ID)] })
	}

	d.Placement = &Placement{Method: p.Method, LotterySeed: d.round.LotterySeed, Students: len(seats), ByRank: []int{}, Left: []Left{}}
	for s, seat := range seats {
		record := people.Records[selection.StudentID(open.Students[s].ID)]
		if seat.Teacher == place.Nobody {
			why := whyLeft(record, open.Students[s], choosers[record.Student])
			d.Placement.Left = append(d.Placement.Left, Left{people.Student(record.Student), record.Major, why, p.Fill})
		} else {
			d.seat(people, record, open.Offered[seat.Teacher].ID, seat.Rank)
		}
	}
	d.Placement.SeatsLeft = open.Seats() - d.Placement.Placed
	p.describe(d, len(rankings))
	return nil
}

// rankings is those on file, overlaid with those given.
func (p PlaceStudents) rankings(d *draft, people query.Enrolled) (store.Rankings, error) {
	given := len(p.Rankings.Rankings) > 0 || len(p.Rankings.Problems) > 0
	if p.Method != selection.FromStable {
		if given {
			return nil, selection.Refusef("teachers' rankings play no part in the optimal method: leave them out, or use stable")
		}
		return nil, nil
	}
	rankings, err := d.snap.Rankings()
	if err != nil || !given {
		return rankings, err
	}
	if d.round.Mode != selection.Ranked {
		return nil, selection.Refusef("a rush round has no lists for teachers' rankings to decide: leave them out")
	}
	changed, notes, err := roster.MergeRankings(people, rankings, p.Rankings)
	for _, note := range notes {
		d.warn("%s", note)
	}
	maps.Copy(rankings, changed)
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.SaveRankings(changed) })
	return rankings, err
}

// addLists gives each student their whole list, less the teachers whom the rules bar. A choice
// that was only struck by a pass counts again.
func addLists(v query.Vacancies, people query.Enrolled, rankings store.Rankings) {
	type pair struct {
		teacher int
		student selection.StudentID
	}
	index, standing := make(map[selection.TeacherID]int, len(v.Offered)), map[pair]int{}
	for t, teacher := range v.Offered {
		index[teacher.ID] = t
		for i, student := range rankings[teacher.ID] {
			standing[pair{t, student}] = i + 1
		}
	}
	for s := range v.Students {
		student := &v.Students[s]
		record := people.Records[selection.StudentID(student.ID)]
		for i, choice := range record.Choices {
			if t, ok := index[choice.Teacher]; ok && record.MayAsk(v.Offered[t]) {
				student.Choices = append(student.Choices, place.Choice{Teacher: t, Rank: i + 1, Standing: standing[pair{t, record.Student}]})
			}
		}
		for _, rejection := range record.RejectedBy {
			if t, ok := index[rejection.Teacher]; ok {
				student.Barred = append(student.Barred, t)
			}
		}
	}
}

func whyLeft(record selection.Record, student place.Student, chose bool) Why {
	switch {
	case len(student.Choices) > 0:
		return ChoicesFull
	case len(record.Choices) > 0:
		return ChoicesBarred
	}
	return Why(query.OutcomeOf(record, chose))
}

// seat adds one seat of the placement. Rank 0 is a seat from filling.
func (d *draft) seat(people query.Enrolled, record selection.Record, teacher selection.TeacherID, rank int) {
	sum := d.Placement
	cmd := d.command(selection.Place, "", record.Student)
	cmd.Teacher, cmd.Source = teacher, sum.Method
	sum.Placed++
	sum.RankSum += rank
	if rank == 0 {
		cmd.Source = selection.FromFill
		sum.Filled++
	} else {
		sum.ByRank = append(sum.ByRank, make([]int, max(rank-len(sum.ByRank), 0))...)
		sum.ByRank[rank-1]++
	}
	d.Moves = append(d.Moves, Move{people.Student(record.Student), people.Teacher(record.Teacher), people.Teacher(teacher), selection.Confirmed, rank})
}

func (p PlaceStudents) describe(d *draft, rankings int) {
	sum := d.Placement
	if p.Method == selection.FromStable {
		d.detail("Method: stable. Contested seats go by the teacher's ranking (%d on file), then by grade average, then by lottery.", rankings)
	} else {
		d.detail("Method: optimal. The most students are placed, and then the sum of ranks is least; ties go by lottery.")
	}
	d.detail("Lottery seed: %d.", sum.LotterySeed)
	d.detail("Of %s without a seat, %d placed and %d left. Sum of ranks: %d. Seats still free: %d.",
		query.StudentCount(sum.Students), sum.Placed, len(sum.Left), sum.RankSum, sum.SeatsLeft)
	if !p.Fill && len(sum.Left) > 0 && sum.SeatsLeft > 0 {
		d.warn("students are left while seats are free; filling (%s) gives them those that their majors allow", selection.NextFill(p.Method, sum.LotterySeed))
	}
	if sum.Placed > 0 && d.round.Mode == selection.Rush {
		d.warn("students see their seats at once in a rush round, before it is published")
	}
	d.note(selection.PlaceRound).Facts.Placement = &selection.PlacementTotals{
		Method: p.Method, Students: sum.Students, Placed: sum.Placed, Filled: sum.Filled, LotterySeed: sum.LotterySeed,
	}
	d.Question = selection.Textf("Place %s as shown?", query.StudentCount(sum.Placed))
	d.Done = selection.Textf("Placed %s.", query.StudentCount(sum.Placed))
}
