package office

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// depart takes a teacher or a topic that leaves the cohort away from the students who wait
// with it or list it. It returns how many they are.
func (d *draft) depart(gone selection.Choice) (students int, err error) {
	people, err := query.LoadAsking(d.snap, gone)
	if err != nil {
		return 0, err
	}
	first := len(d.commands)
	for _, id := range people.StudentIDs() {
		if action, ok := d.round.Departure(people.Records[id], gone, d.clock.Now); ok {
			d.commandOn(gone, action, id)
		}
	}
	d.foresee(people, d.commands[first:])
	return len(d.commands) - first, nil
}

// commandOn adds a command about one student and one choice.
func (d *draft) commandOn(choice selection.Choice, action selection.Action, student selection.StudentID) *selection.Command {
	cmd := d.command(action, "", student)
	cmd.Teacher, cmd.Topic = choice.Teacher, choice.Topic
	return cmd
}

// dropDeparted takes removed teachers and withdrawn topics off a list that its student can edit again. A list that
// names one is refused, so the student could otherwise neither reorder it nor add to it.
func (d *draft) dropDeparted(record selection.Record) {
	for _, choice := range record.Departed {
		d.commandOn(choice, selection.Withdraw, record.Student)
	}
}

// reopenLists readies the lists of a round that was closed for their students.
func (d *draft) reopenLists() error {
	people, err := query.LoadEnrolled(d.snap)
	if err != nil {
		return err
	}
	lists := 0
	for _, id := range people.StudentIDs() {
		if record := people.Records[id]; record.State == selection.Selecting && len(record.Departed) > 0 {
			d.dropDeparted(record)
			lists++
		}
	}
	if lists > 0 {
		d.warn("teachers who were removed come off the lists of %s", query.StudentCount(lists))
	}
	return nil
}
