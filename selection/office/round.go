package office

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// DefaultMaxChoices is the length of a list, unless the office says otherwise.
const DefaultMaxChoices = 3

const (
	maxRoundName = 200
	// lotterySeeds keeps a seed short enough to read out, and exact in any JSON reader.
	lotterySeeds = 1_000_000_000_000
)

// CreateRound starts the next round. Seats carry over.
type CreateRound struct {
	Name string
	Mode selection.Mode
	// Opens and Closes are as Clock.Parse reads them, in Zone or else in the cohort's zone.
	Opens, Closes, Zone       string
	MaxChoices                int // 0 means DefaultMaxChoices
	MinChoices, MaxPerTeacher int
	HideGrades                bool
	// By is "teacher" or "topic". Empty means by topic if the cohort has approved topics.
	By string
}

func (c CreateRound) plan(d *draft) (err error) {
	if last := d.round; last.Running() {
		return selection.Refusef("the round %q is not over, and rounds do not overlap: publish or cancel it first", last.Name)
	}
	d.round = selection.Round{
		ID: d.round.ID + 1, Name: strings.TrimSpace(c.Name), Mode: c.Mode, Status: selection.Scheduled,
		MaxChoices: cmp.Or(c.MaxChoices, DefaultMaxChoices), LotterySeed: 1 + rand.Int64N(lotterySeeds-1),
		MinChoices: c.MinChoices, MaxPerTeacher: c.MaxPerTeacher, HideGrades: c.HideGrades,
	}
	if err := d.checkName(d.round.Name); err != nil {
		return err
	}
	if d.round.ByTopic, err = byTopic(d.snap, c.By); err != nil {
		return err
	}
	if c.Opens == "" || c.Closes == "" {
		return selection.Refusef("give the times at which the round opens and closes")
	}
	if err := d.schedule(c.Opens, c.Closes, c.Zone); err != nil {
		return err
	}
	people, err := query.LoadEnrolled(d.snap)
	if err != nil {
		return err
	}
	open := people.Vacancies(d.round)
	d.detail("Without a teacher: %s. Free: %s.", query.StudentCount(len(open.Students)), query.SeatCount(open.Seats()))
	d.Warnings = append(d.Warnings, open.Shortages()...)
	d.warnOfTypes(people)
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.StartRound(d.round) })
	d.noteSchedule(selection.CreateRound)
	d.Question = selection.Textf("Create the round %q?", d.round.Name)
	d.Done = selection.Textf("Created the round %q.", d.round.Name)
	return nil
}

func byTopic(snap *store.Snapshot, by string) (bool, error) {
	hasTopics, err := snap.HasApprovedTopics()
	switch {
	case err != nil || by == "teacher":
		return false, err
	case by != "" && by != "topic":
		return false, selection.Refusef("a round is by teacher or by topic, not by %q", by)
	case by == "topic" && !hasTopics:
		return false, selection.Refusef("there is no approved topic to choose: import or approve some first, or make the round by teacher")
	}
	return hasTopics, nil
}

func (d *draft) checkName(name string) error {
	if name == "" || !utf8.ValidString(name) || utf8.RuneCountInString(name) > maxRoundName || strings.ContainsFunc(name, unicode.IsControl) {
		return selection.Refusef("a round's name is one line of 1 to %d characters", maxRoundName)
	}
	rounds, err := d.snap.Rounds()
	if slices.ContainsFunc(rounds, func(r selection.Round) bool { return r.Name == name }) {
		return selection.Refusef("an earlier round is named %q: choose another name", name)
	}
	return err
}

// schedule gives the draft's round those of the times, and the cohort the zone, that are not empty.
func (d *draft) schedule(opens, closes, zone string) (err error) {
	if zone = query.ZoneName(zone); zone != "" {
		if d.clock, err = query.NewClock(d.clock.Now, zone); err != nil {
			return err
		}
		d.writes = append(d.writes, func(tx *store.Tx) error { return tx.SetZone(zone) })
	}
	for _, field := range []struct {
		text string
		into *time.Time
	}{{opens, &d.round.Opens}, {closes, &d.round.Closes}} {
		if field.text == "" {
			continue
		}
		at, err := d.clock.Parse(field.text)
		if err != nil {
			return err
		}
		*field.into = at.Truncate(time.Microsecond).UTC()
	}
	if err := d.round.Validate(); err != nil {
		return err
	}
	if closes != "" && d.round.Closes.Before(d.clock.Now) {
		d.warn("the deadline is in the past, so students cannot choose")
	}
	return nil
}

func (d *draft) noteSchedule(action selection.Action) {
	r := d.round
	d.note(action).Facts.Schedule = &selection.Schedule{
		Mode: r.Mode, Opens: r.Opens.UnixMicro(), Closes: r.Closes.UnixMicro(), MaxChoices: r.MaxChoices,
		ByTopic: r.ByTopic, MinChoices: r.MinChoices, MaxPerTeacher: r.MaxPerTeacher, HideGrades: r.HideGrades,
	}
}

// EditRound changes the current round's times or rules. What is empty, zero or nil stays as it is.
type EditRound struct {
	Opens, Closes, Zone       string
	MaxChoices                int
	MinChoices, MaxPerTeacher *int
	HideGrades                *bool
}

func (e EditRound) plan(d *draft) error {
	if err := d.needRunning(); err != nil {
		return err
	}
	if e == (EditRound{}) {
		return selection.Refusef("give a new opening, deadline, zone or rule")
	}
	before := d.round
	d.round.MaxChoices = cmp.Or(e.MaxChoices, before.MaxChoices)
	d.round.MinChoices, d.round.MaxPerTeacher = *cmp.Or(e.MinChoices, &before.MinChoices), *cmp.Or(e.MaxPerTeacher, &before.MaxPerTeacher)
	d.round.HideGrades = *cmp.Or(e.HideGrades, &before.HideGrades)
	if err := d.schedule(e.Opens, e.Closes, e.Zone); err != nil {
		return err
	}
	if err := d.checkEdit(before); err != nil {
		return err
	}
	d.round = before.Edited(d.round, d.clock.Now)
	switch was, is := before.Phase(d.clock.Now), d.round.Phase(d.clock.Now); {
	case was == selection.PhaseClosed && is != was:
		d.warn("the round was closed, and students will be able to choose again")
		if err := d.reopenLists(); err != nil {
			return err
		}
	case was == selection.PhaseOpen && is == selection.PhaseUpcoming:
		d.warn("the round was open, and is paused until its new opening; what was chosen stays")
	}
	d.noteSchedule(selection.EditRound)
	d.Question = selection.Textf("Change the round %q?", d.round.Name)
	d.Done = selection.Textf("Changed the round %q.", d.round.Name)
	return nil
}

// checkEdit refuses an edit that would contradict what has been done in the round.
func (d *draft) checkEdit(before selection.Round) error {
	records, err := d.snap.RecordsWithoutMajors()
	moved := !d.round.Closes.Equal(before.Closes)
	incomplete := 0
	for _, r := range records {
		if d.round.Incomplete(r) && !before.Incomplete(r) {
			incomplete++
		}
		switch _, over := d.round.OverPerTeacher(r.Choices); {
		case r.Round == before.ID && over:
			return selection.Refusef("student %s has more than %d of one teacher's topics on file, so lists cannot be limited to that", r.Student, d.round.MaxPerTeacher)
		case moved && before.Mode == selection.Ranked && (before.Advances > 0 || r.MovedAfterDeadline(before)):
			return selection.Refusef("lists have been decided on since the deadline, so it cannot move: publish this round and create another, or cancel it")
		case r.MovedAfterDeadline(d.round) && !r.MovedAfterDeadline(before):
			return selection.Refusef("student %s chose at %s, after that deadline: give a later one, or close the round now", r.Student, d.clock.Stamp(r.Since))
		case r.Round == before.ID && len(r.Choices) > d.round.MaxChoices:
			return selection.Refusef("student %s has %d choices on file, so lists cannot be limited to %d", r.Student, len(r.Choices), d.round.MaxChoices)
		}
	}
	if incomplete > 0 {
		d.warn("the lists of %s become incomplete, and are placed after the complete ones", query.StudentCount(incomplete))
	}
	return err
}

// CloseRound moves the students' deadline to now.
type CloseRound struct{}

func (CloseRound) plan(d *draft) error {
	if err := d.needRunning(); err != nil {
		return err
	}
	name := d.round.Name
	d.Question = selection.Textf("Close the round %q to students now?", name)
	d.Done = selection.Textf("Closed the round %q to students.", name)
	switch was := d.round.Phase(d.clock.Now); {
	case !d.take(selection.StepClose):
		return selection.Refusef("the round %q opens at %s: open it with %s, or cancel it", name, d.clock.Describe(d.round.Opens), selection.NextOpenNow)
	case was == selection.PhaseClosed:
		d.Done = selection.Textf("The round %q was closed already; its deadline stays.", name)
	default:
		d.note(selection.CloseRound)
	}
	d.detail("Teachers can answer until the round is published.")
	return nil
}

func (d *draft) needRunning() error {
	switch {
	case d.round.ID == 0:
		return selection.Refusef("there is no round yet: start one with %s", selection.NextCreateRound)
	case !d.round.Running():
		return selection.Refusef("the round %q is %s: start another with %s", d.round.Name, query.PhaseLabel(d.round.Phase(d.clock.Now)), selection.NextCreateRound)
	}
	return nil
}

// seal needs the deadline to have passed, and shuts out requests that arrived before it and are
// still queued.
func (d *draft) seal() error {
	if err := d.needRunning(); err != nil {
		return err
	}
	if !d.take(selection.StepSeal) {
		return selection.Refusef("students can choose until %s: wait, or close the round first with %s", d.clock.Describe(d.round.Closes), selection.NextClose)
	}
	return nil
}

// take takes a step on the draft's round, if its phase allows that.
func (d *draft) take(step selection.RoundStep) (ok bool) {
	d.round, ok = d.round.After(step, d.clock.Now)
	return ok
}
