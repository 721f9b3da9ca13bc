package plan

import (
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Foreign is what a profile says of another system. Such a system has no
// tokens, versions or deadline, and only its students act.
type Foreign struct {
	SeatsPerStudent int  `json:"seats_per_student"`
	Withdraws       bool `json:"withdraws"`
	// WithdrawNamesTeacher is false where a withdrawal gives up whatever the student holds.
	WithdrawNamesTeacher bool `json:"withdraw_names_teacher"`
	// Settle is how long the system may take to write what it acknowledged.
	Settle time.Duration `json:"settle_ns,omitempty"`
}

// doubleClick is how many copies of a request go at once where there is no token.
const doubleClick = 2

// foreignDrawers are the scenarios that another system can be given.
var foreignDrawers = map[Scenario]func(*draw) (Plan, error){
	Rush:       (*draw).rush,
	LastSeat:   (*draw).lastSeat,
	Duplicates: (*draw).duplicates,
	Tabs:       (*draw).foreignTabs,
	Churn:      (*draw).churn,
	Mixed:      (*draw).mixed,
}

func (d *draw) foreign(scenario Scenario) (Plan, error) {
	if err := d.cohort.Foreign.supports(scenario); err != nil {
		return Plan{}, err
	}
	p, err := foreignDrawers[scenario](d)
	if p.Scenario = scenario; err != nil {
		return p, err
	}
	return d.cohort.Foreign.Adapt(p)
}

func (f *Foreign) supports(scenario Scenario) error {
	switch {
	case foreignDrawers[scenario] == nil:
		return selection.Refusef("it needs more than students who select and withdraw, which is all that a profile describes")
	case scenario == Churn && !f.Withdraws:
		return selection.Refusef("it needs withdraw steps in the profile")
	}
	return nil
}

// Adapt returns the plan less the steps that the system lacks. Its error says why nothing useful would be left.
func (f *Foreign) Adapt(p Plan) (Plan, error) {
	return Plan{Scenario: p.Scenario, Setup: f.adaptVisits(p.Setup), Race: f.adaptVisits(p.Race), Duration: p.Duration}, f.supports(p.Scenario)
}

func (f *Foreign) adaptVisits(visits []Visit) (adapted []Visit) {
	for _, visit := range visits {
		var kept Visit
		for len(visit) > 0 {
			burst := visit.Burst()
			visit = visit[len(burst):]
			for i, step := range slices.DeleteFunc(slices.Clone(burst), f.lacks) {
				step.Joins, step.Copies, step.Backups = i > 0, min(step.Copies, doubleClick), false
				kept = append(kept, step)
			}
		}
		if len(kept) > 0 {
			adapted = append(adapted, kept)
		}
	}
	return adapted
}

func (f *Foreign) lacks(s Step) bool {
	return s.Op != SignIn && s.Op != Select && s.Op != Resend && (s.Op != Withdraw || !f.Withdraws)
}

// foreignTabs has each student ask at once for more seats than they may hold. First one
// student asks for them in turn, which shows whether the system refuses one too many or replaces an earlier one.
func (d *draw) foreignTabs() (Plan, error) {
	var p Plan
	limit := d.cohort.Foreign.SeatsPerStudent
	if len(d.teachers) <= limit || len(d.unused) < 2 {
		return p, selection.Refusef("it needs two students, and %d teachers with seats", limit+1)
	}
	var inTurn Visit
	first := d.take(1)[0]
	for _, t := range d.among(d.teachers, limit+1) {
		inTurn = append(inTurn, step(Select, first, t))
	}
	p.Setup = []Visit{inTurn}
	for i, s := range d.take(tabUsers) {
		visit := selectAtOnce(s, d.among(d.teachers, limit+tabsEach-1))
		if i%2 == 1 {
			visit = append(visit, step(Withdraw, s), step(Withdraw, s).joining())
		}
		p.Race = append(p.Race, visit)
	}
	return p, nil
}

// crowdSize is how many students ask for each last seat. A profile often has few
// accounts, so all of them are used.
func (d *draw) crowdSize() int {
	shares := 2 * lastSeats
	if d.cohort.Foreign != nil {
		shares = min(lastSeats, len(d.teachers))
	}
	return min(crowd, max(2, len(d.unused)/shares))
}
