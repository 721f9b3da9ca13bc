package roster

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/duoselect/duoselect/selection/sheet"
)

var (
	ordinal = regexp.MustCompile(`^(第|志愿|choice|preference|priority|rank)?\s*#?(\d+|[一二三四五六七八九十]+|[a-z]+?)\s*(st|nd|rd|th|\.)?\s*` +
		`(志愿|位|名|选择|顺位|choice|preference|priority|wahl|opción)?$`)
	// labelledNumber is a point of a scale, such as "1 (best)".
	labelledNumber = regexp.MustCompile(`^(\d+)(?:\.0+)?\s*(?:分|points?|[(\-–=].*)?$`)
	notChosen      = regexp.MustCompile(`^(不选|未选|不考虑|不填报?|否|no|not (ranked|chosen|selected|interested)|unranked|unrated|no (choice|preference|rating( given)?))$`)
)

// parseRating reads a number or an ordinal, such as "2nd choice" or 第二志愿. Zero is an option that was not chosen.
func parseRating(cell string) (n int, isOrdinal, ok bool) {
	if n, err := strconv.Atoi(cell); err == nil && n >= 0 || isSkipped(cell) {
		return max(n, 0), false, true
	}
	text := strings.ToLower(width.Fold.String(cell))
	if m := labelledNumber.FindStringSubmatch(text); m != nil {
		n, err := strconv.Atoi(m[1])
		return n, false, err == nil
	}
	if n, err := strconv.ParseFloat(text, 32); err == nil && n >= 0 && n == float64(int32(n)) {
		return int(n), false, true
	}
	if notChosen.MatchString(text) {
		return 0, false, true
	}
	if n = slices.Index([]string{"首选", "次选"}, text) + 1; n > 0 {
		return n, true, true
	}
	if m := ordinal.FindStringSubmatch(text); m != nil {
		n, _ = strconv.Atoi(m[2])
		n = max(n, slices.Index(chineseNumerals, m[2])+1, slices.Index(englishOrdinals, m[2]+m[3])+1)
	}
	return n, n > 0, n > 0
}

// rank reads the rank in a row for one choice.
func (r *reading) rank(row sheet.Row) (int, bool) {
	rank, problem := sheet.Count(row, fieldRank)
	if problem != nil {
		if rank, _, _ = parseRating(row.Get(fieldRank)); rank == 0 {
			r.report(*problem)
		}
	} else if rank < 1 {
		r.report(row.At(fieldRank).Problem("ranks start at 1, and this is %d", rank))
	}
	return rank, rank >= 1
}
