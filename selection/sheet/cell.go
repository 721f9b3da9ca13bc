package sheet

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/duoselect/duoselect/selection"
)

var errorValue = regexp.MustCompile(`^#(#+|N/A|[A-Z/0]+[!?])$`)

// IsErrorValue reports whether a cell is what a failed formula leaves, such as #N/A.
func IsErrorValue(cell string) bool {
	return strings.HasPrefix(cell, "#") && errorValue.MatchString(cell)
}

// idDamage is what spreadsheets make of IDs that they take for something else.
var idDamage = []struct {
	looks  *regexp.Regexp
	phrase selection.Phrase
}{
	{regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$|^\d[.,]\d+[eE]\d+$`), "was rounded by a spreadsheet"},
	{regexp.MustCompile(`^\d+\.0+$|^\d{1,3}(,\d{3})+(\.0+)?$`), "was rewritten as a number by a spreadsheet"},
	{regexp.MustCompile(`(?i)^(\d{1,2}-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-\d+( [\d:]+)?)?|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-\d\d|(\d+年)?\d+月(\d+日)?|(19|20)\d\d/\d\d?/\d\d?|\d\d?/\d\d?/(19|20)\d\d)$`),
		"was turned into a date by a spreadsheet"},
	{errorValue, "is a spreadsheet's error value"},
	{regexp.MustCompile(`^['‘’]\d+$`), "has a spreadsheet's apostrophe in front"},
}

// IDProblem says why a cell cannot be an ID: it is empty, or a spreadsheet has
// evidently damaged it. Guessing the original could put two people under one ID.
func IDProblem(row Row, field string) (Problem, bool) {
	return IDProblemAt(row.Get(field), row.At(field))
}

// IDProblemAt is IDProblem for text that need not be a whole cell.
func IDProblemAt(id string, at Place) (Problem, bool) {
	if id == "" {
		return at.Problem("the ID is empty; fill it in or delete the row"), true
	}
	if !strings.ContainsFunc(id, func(r rune) bool { return !isASCIIAlphanumeric(r) }) {
		return Problem{}, false
	}
	if strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return at.Problem("the ID %s has a line break or an invisible character inside; type it again", Quote(id)), true
	}
	if how, damaged := damageOf(id); damaged {
		return DamagedID(at, id, how), true
	}
	return Problem{}, false
}

var (
	idSeparator = regexp.MustCompile(`\s*[、,，;；|┋\r\n]+\s*`)
	// These may be part of one ID too.
	weakSeparator = regexp.MustCompile(`[\s\x{3000}/／&+和]+`)
)

// SplitIDs returns the IDs in a cell that may hold several, each without a name in brackets.
func SplitIDs(cell string) []string {
	if _, damaged := damageOf(cell); damaged || isPlainID(cell) {
		return []string{cell}
	}
	var ids []string
	for _, part := range idSeparator.Split(cell, -1) {
		if bare := strings.TrimSpace(bracketed.ReplaceAllString(part, " ")); isPlainID(weakSeparator.ReplaceAllString(bare, "")) {
			part = bare
		}
		// Two pieces that are alike in length, and have digits, are two IDs.
		pieces := weakSeparator.Split(part, -1)
		if slices.ContainsFunc(pieces, func(p string) bool { return !strings.ContainsAny(p, "0123456789") || len(p) != len(pieces[0]) }) {
			pieces = []string{part}
		}
		ids = append(ids, pieces...)
	}
	if ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" }); len(ids) < 2 {
		return []string{cell}
	}
	return ids
}

func damageOf(id string) (selection.Phrase, bool) {
	if !isPlainID(id) {
		for _, damage := range idDamage {
			if damage.looks.MatchString(id) {
				return damage.phrase, true
			}
		}
	}
	return "", false
}

// SaysNothing reports whether a cell is one of the ways to write "none", which
// include those of survey exports.
func SaysNothing(cell string) bool {
	const longest = len("（跳过）")
	if len(cell) > longest {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "—", "——", "/", "无", "暂无", "n/a", "na", "none", "null", "(空)", "（空）", "(跳过)", "（跳过）":
		return true
	}
	return false
}

// DamagedID reports how an ID was damaged, and how to get it back.
func DamagedID(at Place, id string, how selection.Wording) Problem {
	return at.Problem("the ID %s %s; format the column as text and copy the IDs in again from their source", Quote(id), how)
}

// LostZeros reports an ID that evidently began with zeros, as like does.
func LostZeros(at Place, id, like string) Problem {
	return DamagedID(at, id, selection.Textf("has lost its leading zeros: compare %s", Quote(like)))
}

func isASCIIAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsDigit(r) || unicode.IsLetter(r))
}

var (
	// No more than two zeros after a point: 1.000 could be a thousand.
	typedCount = regexp.MustCompile(`^第?\s*([-+]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+))(?:[.,]00?)?\s*(?:人|名|个|位|志愿|st|nd|rd|th)?$`)
	scientific = regexp.MustCompile(`^(-?\d(?:\.\d+)?[eE]\+?0?\d)$`)
)

// Count reads a whole number as people type it: 6, 6.0, ６ or 6人.
func Count(row Row, field string) (int, *Problem) {
	return CountAt(row.Get(field), row.At(field))
}

// CountAt is Count for a cell that need not be a field's.
func CountAt(cell string, at Place) (int, *Problem) {
	if n, err := strconv.Atoi(cell); err == nil {
		return n, nil
	}
	typed := strings.ReplaceAll(width.Fold.String(cell), "−", "-")
	for _, form := range []*regexp.Regexp{typedCount, scientific} {
		if m := form.FindStringSubmatch(typed); m != nil {
			n, err := strconv.ParseFloat(strings.ReplaceAll(m[1], ",", ""), 64)
			if err == nil && n == math.Trunc(n) && math.Abs(n) <= math.MaxInt32 {
				return int(n), nil
			}
		}
	}
	problem := at.Problem("%s is not a whole number", Quote(cell))
	if cell == "" {
		problem = at.Problem("the cell is empty; it needs a whole number")
	}
	return 0, &problem
}
