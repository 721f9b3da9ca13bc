package reconcile

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/tabular"
)

// needingDatabase lists the checks that no other system's tables allow.
func needingDatabase() map[Kind]selection.Text {
	ours := selection.Text{EN: "needs a duoselect database", ZH: "需要 duoselect 的数据库"}
	unchecked := map[Kind]selection.Text{}
	for _, kind := range Kinds {
		if !slices.Contains([]Kind{Oversubscription, Drift, Duplicate, Orphan, Contradiction}, kind) {
			unchecked[kind] = ours
		}
	}
	return unchecked
}

// lacksColumnsFor reports whether a finding rests on a number that the
// teacher's sheet does not give. Teachers on other sheets are still checked.
func (r *exportReader) lacksColumnsFor(f Finding) bool {
	if f.Kind != Oversubscription && f.Kind != Drift {
		return false
	}
	row := r.rowOf[f.Teachers[0].ID]
	return !row.Has("capacity") || f.Kind == Drift && !row.Has("remain") && !row.Has("held")
}

// coverage says which checks the columns do not allow, on some sheet or on all.
//
// A table with no counter or no status has none that could be wrong. But every
// teacher has a capacity, so without it the audit is incomplete, unless the
// user chose to leave it unread.
func coverage(file tabular.File, teachers, selections []tabular.Row) (unchecked map[Kind]selection.Text, incomplete selection.Text) {
	unchecked = needingDatabase()
	if sheet, found := firstSheetWithout(selections, "status"); found {
		unchecked[Contradiction] = selection.Textf("%s has no status column, so every row with a teacher counts as a seat",
			"%s 没有状态列，凡填有导师的行都算占用名额", nameOfSheet(sheet))
	}
	if sheet, found := firstSheetWithout(teachers, "remain", "held"); found {
		unchecked[Drift] = selection.Textf("%s has no remain or held column", "%s 没有剩余名额或已选人数列", nameOfSheet(sheet))
	}
	sheet, found := firstSheetWithout(teachers, "capacity")
	if !found {
		return unchecked, incomplete
	}
	reason := selection.Text{EN: "--column leaves the capacity unread", ZH: "已用 --column 指定不读取名额"}
	if header, mapped := file.Columns["capacity"]; !mapped || header != "" {
		reason = selection.Textf("%s has no capacity column", "%s 没有名额列", nameOfSheet(sheet))
		incomplete = selection.Textf(
			"%s among %s, so a teacher may have too many students. Name the column with --column teachers.capacity=HEADER, or do without that check with --column teachers.capacity=",
			"%s（表头为 %s），无法判断导师是否超额。请用 --column teachers.capacity=表头 指明该列，或用 --column teachers.capacity= 放弃这项检查",
			reason, tabular.QuoteAll(sheet.Headers))
	}
	unchecked[Oversubscription], unchecked[Drift] = reason, reason
	return unchecked, incomplete
}

// firstSheetWithout finds a sheet that has a column for none of the fields.
func firstSheetWithout(rows []tabular.Row, fields ...string) (*tabular.Layout, bool) {
	for _, row := range rows {
		if !slices.ContainsFunc(fields, row.Has) {
			return row.Layout, true
		}
	}
	return nil, false
}

func nameOfSheet(sheet *tabular.Layout) selection.Text {
	return selection.InBoth(placeOf(sheet).In)
}

// overlookedSelections names a sheet that was left unread although it has the
// columns of one that was read, all but the student's ID. It may hold seats.
func overlookedSelections(read tabular.Reader, file tabular.File, teachers, selections tabular.Table) (incomplete selection.Text) {
	if len(selections.Notes) == 0 {
		return incomplete
	}
	wasRead := map[tabular.Place]bool{}
	for _, row := range slices.Concat(teachers.Rows, selections.Rows) {
		wasRead[placeOf(row.Layout)] = true
	}
	withoutID := tabular.Schema{Fields: selectionsSchema.Fields[1:]}
	candidates, _ := read(file, withoutID) // sheets of other things may have faults, and the rows come all the same
	for _, row := range candidates.Rows {
		differs := func(f tabular.Field) bool { return selections.Rows[0].Has(f.Name) && !row.Has(f.Name) }
		if !wasRead[placeOf(row.Layout)] && !slices.ContainsFunc(withoutID.Fields, differs) {
			return selection.Textf(
				"%s looks like selections but has no student_id column, and was not read. Head that column as on the other sheets, or remove the sheet",
				"%s 像是选择记录，但没有学号列，因此未读取。请把该列的表头改得与其他工作表一致，或删除这张工作表", nameOfSheet(row.Layout))
		}
	}
	return incomplete
}

func placeOf(sheet *tabular.Layout) tabular.Place {
	return tabular.Place{File: sheet.File, Sheet: sheet.Sheet}
}
