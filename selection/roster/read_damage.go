package roster

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// Some damage to an ID shows only beside the others in its column.

// lostZeros finds IDs that were typed into number cells among text ones: with
// zeros in front, they would begin as the others do.
func lostZeros(rows []sheet.Row) (problems sheet.Problems) {
	type shape struct {
		length int
		start  string
	}
	shapeOf := func(id string) shape { return shape{len(id), id[:(len(id)+1)/2]} }
	examples, lengths := map[shape]string{}, map[int]bool{}
	for _, row := range rows {
		if id := row.Get(fieldID); id[0] == '0' && isDigits(id) {
			examples[shapeOf(id)], lengths[len(id)] = id, true
		}
	}
	padded := slices.Sorted(maps.Keys(lengths))
	for _, row := range rows {
		id := row.Get(fieldID)
		for _, length := range padded {
			if id[0] == '0' || length <= len(id) || !isDigits(id) {
				continue
			}
			if example, ok := examples[shapeOf(strings.Repeat("0", length-len(id))+id)]; ok {
				problems = append(problems, sheet.LostZeros(row.At(fieldID), id, example))
				break
			}
		}
	}
	return problems
}

// lostDigits finds long IDs that passed through number cells, which keep 15
// digits and make the rest zeros. A real ID may end so, but not all of them.
func lostDigits(rows []sheet.Row) (problems sheet.Problems) {
	const kept, zerosBeyondChance = 15, 3
	zeros := 0
	for _, row := range rows {
		id := row.Get(fieldID)
		if len(id) <= kept || !isDigits(id) {
			continue
		}
		if strings.Trim(id[kept:], "0") != "" {
			return nil
		}
		zeros += len(id) - kept
		problems = append(problems, sheet.DamagedID(row.At(fieldID), id,
			selection.Textf("had its digits after the 15th turned into zeros by a spreadsheet")))
	}
	if zeros < zerosBeyondChance {
		return nil
	}
	return problems
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

var pendingID = regexp.MustCompile(`待|暂|未|无|没有|(?i)pending|unknown|to be`)

// withoutStrays skips, with a note, the rows whose ID is words where nearly all
// have digits: a heading alone in its row, and signatures below the last person.
// Such a row among the people may be a person who lacks an ID, and is reported.
func (r *reading) withoutStrays(rows []sheet.Row) []sheet.Row {
	hasDigit := func(row sheet.Row) bool { return strings.ContainsFunc(row.Get(fieldID), unicode.IsDigit) }
	numbered, last := 0, map[*sheet.Layout]int{}
	for i, row := range rows {
		if hasDigit(row) && !hasHan(row.Get(fieldID)) {
			numbered, last[row.Layout] = numbered+1, i
		}
	}
	if numbered == len(rows) || 2*numbered < len(rows) {
		return rows
	}
	kept := make([]sheet.Row, 0, len(rows))
	for i, row := range rows {
		id := row.Get(fieldID)
		switch words := !hasDigit(row) && (hasHan(id) || strings.ContainsAny(id, " :")); {
		case len(row.Cells) == 1 && (words || hasHan(id)), words && i > last[row.Layout] && !pendingID.MatchString(id):
			r.Notes.Add(row.Skipped(sheet.AsideNote))
		case words:
			r.report(row.At(fieldID).Problem("%s is not an ID like the others; give the ID, or delete the row", sheet.Quote(id)))
		default:
			kept = append(kept, row)
		}
	}
	return kept
}
