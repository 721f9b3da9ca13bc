package foreign

import (
	"regexp"
	"slices"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// needingDatabase lists the checks that no other system's tables allow.
func needingDatabase() map[audit.Kind]selection.Text {
	ours := selection.Textf("needs a duoselect database")
	unchecked := map[audit.Kind]selection.Text{}
	for _, kind := range audit.Kinds {
		if !slices.Contains([]audit.Kind{audit.Oversubscription, audit.Drift, audit.Duplicate, audit.Orphan, audit.Contradiction}, kind) {
			unchecked[kind] = ours
		}
	}
	return unchecked
}

// lacksColumnsFor reports whether a finding rests on a number that the
// teacher's sheet does not give. Teachers on other sheets are still checked.
func (r *exportReader) lacksColumnsFor(f audit.Finding) bool {
	if f.Kind != audit.Oversubscription && f.Kind != audit.Drift {
		return false
	}
	row := r.rowOf[f.Teachers[0].ID]
	return !row.Has("capacity") || f.Kind == audit.Drift && !row.Has("remain") && !row.Has("held")
}

// coverage says which checks the columns do not allow, on some sheet or on all.
//
// A table with no counter or no status has none that could be wrong. But every
// teacher has a capacity, so without it the audit is incomplete, unless the
// user chose to leave it unread.
func coverage(file sheet.File, teachers, selections []sheet.Row) (unchecked map[audit.Kind]selection.Text, incomplete selection.Text) {
	unchecked = needingDatabase()
	if layout, found := firstSheetWithout(selections, "status"); found {
		unchecked[audit.Contradiction] = selection.Textf("%s has no status column, so every row with a teacher counts as a seat", nameOfSheet(layout))
	}
	if layout, found := firstSheetWithout(teachers, "remain", "held"); found {
		unchecked[audit.Drift] = selection.Textf("%s has no remain or held column", nameOfSheet(layout))
	}
	layout, found := firstSheetWithout(teachers, "capacity")
	if !found {
		return unchecked, incomplete
	}
	reason := selection.Textf("--column leaves the capacity unread")
	if header, mapped := file.Columns["capacity"]; !mapped || header != "" {
		reason = selection.Textf("%s has no capacity column", nameOfSheet(layout))
		incomplete = selection.Textf(
			"%s among %s, so a teacher may have too many students. Name the column with --column teachers.capacity=HEADER, or do without that check with --column teachers.capacity=",
			reason, sheet.QuoteAll(layout.Headers.Texts()))
	}
	unchecked[audit.Oversubscription], unchecked[audit.Drift] = reason, reason
	return unchecked, incomplete
}

// firstSheetWithout finds a sheet that has a column for none of the fields.
func firstSheetWithout(rows []sheet.Row, fields ...string) (*sheet.Layout, bool) {
	for _, row := range rows {
		if !slices.ContainsFunc(fields, row.Has) {
			return row.Layout, true
		}
	}
	return nil, false
}

func nameOfSheet(layout *sheet.Layout) selection.Text {
	return selection.Worded(layout.At().In)
}

// moreStudents matches the header of a second column of student IDs, such as 学号2.
var moreStudents = regexp.MustCompile(`(?i)(学号|student[ _]?(id|no|number)).?[\d二三四五]|(学生|student)[ _]?[\d二三四五]+[ _]?(学号|id)`)

// leftUnread names a part of the files that may hold teachers or seats, and was not read.
func leftUnread(file sheet.File, teachers, selections sheet.Table) selection.Text {
	sheets := slices.Concat(teachers.Sheets, selections.Sheets)
	for _, hidden := range slices.Concat(teachers.Hidden, selections.Hidden) {
		if !slices.ContainsFunc(sheets, func(s sheet.Sheet) bool { return s.At() == hidden }) {
			return selection.Textf("%s is hidden, and was not read. Show it or remove it, or name the one sheet to read with --sheet", selection.Worded(hidden.In))
		}
	}
	for _, s := range selections.Sheets {
		for _, column := range s.Unread() {
			if moreStudents.MatchString(s.Headers.At(column)) {
				return selection.Textf("%s looks like more students, and was not read. Give each student a row, or list them all in one cell", selection.Worded(s.AtHeader(column).In))
			}
		}
	}
	return overlookedSelections(file, teachers, selections)
}

// overlookedSelections names a sheet that was left unread although it has the
// columns of one that was read, all but the student's ID. It may hold seats.
func overlookedSelections(file sheet.File, teachers, selections sheet.Table) (incomplete selection.Text) {
	if len(selections.Notes) == 0 {
		return incomplete
	}
	wasRead := map[sheet.Place]bool{}
	for _, row := range slices.Concat(teachers.Rows, selections.Rows) {
		wasRead[row.Layout.At()] = true
	}
	withoutID := sheet.Schema{Fields: selectionsSchema.Fields[1:]}
	candidates, _ := sheet.Read(file, withoutID) // sheets of other things may have faults, and the rows come all the same
	for _, row := range candidates.Rows {
		differs := func(f sheet.Field) bool { return selections.Rows[0].Has(f.Name) && !row.Has(f.Name) }
		if !wasRead[row.Layout.At()] && !slices.ContainsFunc(withoutID.Fields, differs) {
			return selection.Textf(
				"%s looks like selections but has no student_id column, and was not read. Head that column as on the other sheets, or remove the sheet", nameOfSheet(row.Layout))
		}
	}
	return incomplete
}
