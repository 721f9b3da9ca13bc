package sheet

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/duoselect/duoselect/selection"
	"golang.org/x/text/width"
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
	{regexp.MustCompile(`(?i)^(\d{1,2}-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-\d+)?|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-\d\d|(\d+年)?\d+月(\d+日)?|(19|20)\d\d/\d\d?/\d\d?|\d\d?/\d\d?/(19|20)\d\d)$`),
		"was turned into a date by a spreadsheet"},
	{errorValue, "is a spreadsheet's error value"},
	{regexp.MustCompile(`^['‘’]\d+$`), "has a spreadsheet's apostrophe in front"},
}

// IDProblem says why a cell cannot be an ID: it is empty, or a spreadsheet has
// evidently damaged it. Guessing the original could put two people under one ID.
func IDProblem(row Row, field string) (Problem, bool) {
	id := row.Get(field)
	if id == "" {
		return row.At(field).Problem("the ID is empty; fill it in or delete the row"), true
	}
	if !strings.ContainsFunc(id, func(r rune) bool { return !isASCIIAlphanumeric(r) }) {
		return Problem{}, false
	}
	if strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return row.At(field).Problem("the ID %s has a line break or an invisible character inside; type it again", Quote(id)), true
	}
	for _, damage := range idDamage {
		if damage.looks.MatchString(id) {
			return DamagedID(row.At(field), id, damage.phrase), true
		}
	}
	return Problem{}, false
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
	cell := row.Get(field)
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
	problem := row.At(field).Problem("%s is not a whole number", Quote(cell))
	if cell == "" {
		problem = row.At(field).Problem("the cell is empty; it needs a whole number")
	}
	return 0, &problem
}
