package roster

import (
	"regexp"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// list splits the cell as it is, since a line break in it separates too.
func (r *reading) list(row sheet.Row, field string) []string {
	problems := len(r.Problems)
	if r.text(row, field, maxList); len(r.Problems) > problems {
		return nil
	}
	return splitMajors(row.Get(field))
}

const majorSeparators = "/／、;；，|\n"

var anyMajor = regexp.MustCompile(`(?i)^((专业|类[别型])?不限(专业|类[别型]|制)?|无限制|(全部|所有)(专业)?|all( majors)?|any|\*)$`)

// splitMajors cuts a cell at separators outside brackets. A plain comma may be
// part of an English name, so it separates only where nothing else does.
func splitMajors(cell string) []string {
	if sheet.SaysNothing(cell) || anyMajor.MatchString(cell) {
		return nil
	}
	parts := splitOutsideBrackets(cell, majorSeparators)
	if len(parts) == 1 {
		parts = splitOutsideBrackets(cell, ",")
	}
	var majors []string
	for _, part := range parts {
		if major := strings.Join(strings.FieldsFunc(part, isSpacing), " "); major != "" && !slices.Contains(majors, major) {
			majors = append(majors, major)
		}
	}
	return majors
}

func splitOutsideBrackets(text, separators string) (parts []string) {
	for _, part := range spansOutsideBrackets(text, separators) {
		parts = append(parts, text[part.start:part.end])
	}
	return parts
}

// noteOwnMajors says how a column was read that could mean two things.
func (r *reading) noteOwnMajors(rows []sheet.Row, file *sheet.File) {
	if len(rows) == 0 || file.Columns[fieldMajors] != "" {
		return
	}
	if at := rows[0].At(fieldMajors); slices.Contains(ownMajorHeaders, strings.ToLower(at.Header)) {
		at.Row = 0
		r.Notes = append(r.Notes, at.Problem(
			"read as the only majors that each teacher takes; if it is not, rename it or give %s", selection.NextColumn.With("majors=")))
	}
}
