package roster

import (
	"maps"
	"slices"
	"strings"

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
