package office

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// dropDeparted takes removed teachers off a list that its student can edit again. A list that
// names one is refused, so the student could otherwise neither reorder it nor add to it.
func (d *draft) dropDeparted(record selection.Record) {
	for _, choice := range record.Departed {
		d.command(selection.Withdraw, "", record.Student).Teacher = choice.Teacher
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
