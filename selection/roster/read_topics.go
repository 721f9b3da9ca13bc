package roster

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

func (r *reading) topic(row sheet.Row) TopicRow {
	t := TopicRow{source: source{row}, Topic: selection.Topic{
		ID:          selection.TopicID(row.Get(fieldID)),
		Title:       r.text(row, fieldTitle, selection.MaxTitleLength),
		Description: r.paragraphs(row, fieldDescription, selection.MaxDescriptionLength),
		Majors:      r.list(row, fieldMajors),
		Types:       r.list(row, fieldTypes),
		Status:      selection.TopicApproved,
		Capacity:    -1,
	}}
	if t.Title == "" {
		r.report(row.At(fieldTitle).Problem("the title is empty"))
	}
	if cell := row.Get(fieldCapacity); cell != "" {
		t.Capacity = r.capacity(cell, row.At(fieldCapacity))
	} else {
		r.report(row.At(fieldCapacity).Problem("the cell is empty; it needs a whole number"))
	}
	return t
}
