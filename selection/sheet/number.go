package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
)

// How dates are written out. Neither can pass for a number.
const (
	DayLayout    = "2-Jan-06"
	MomentLayout = DayLayout + " 15:04:05"
)

// style is the part of a cell's format that changes what it means. Digits and
// letters that are added to an ID do, and so does being a date. Rounding, units
// and thousands separators do not: a grade average shown as 3.9 is still 3.85.
type style struct {
	date, struck bool
	// sections show whole numbers: the first whose condition holds. text shows text.
	sections []section
	text     section
}

// section is one of the parts between the semicolons of a number format.
type section struct {
	comparison string
	bound      float64
	// pieces is nil unless the section adds something to the value.
	pieces []piece
}

// piece is a literal, or else a place for one digit (0, # or ?) or for the whole value (@).
type piece struct {
	literal string
	place   byte
}

var (
	formatToken = regexp.MustCompile(`(?is)"[^"]*"|\[[^\]]*\]|[\\_*!].|general|g/通用格式|.`)
	condition   = regexp.MustCompile(`^\[([<>=]{1,2})(-?[\d.]+)\]$`)
)

// parseFormat takes a format's number, and its code if the workbook defines one.
func parseFormat(id int, code string) (s style) {
	const longestCode = 255
	if code == "" || len([]rune(code)) > longestCode {
		return style{date: id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58}
	}
	tokens := formatToken.FindAllString(code, -1)
	for n := 0; len(tokens) > 0; n++ {
		end := slices.Index(tokens, ";")
		if end < 0 {
			end = len(tokens)
		}
		part := parseSection(tokens[:end])
		s.date = s.date || slices.ContainsFunc(tokens[:end], func(t string) bool { return isOneOf(t, "ymdhYMDH") })
		if slices.Contains(tokens[:end], "@") {
			s.text = part
		}
		if n == 0 || s.sections[len(s.sections)-1].comparison != "" {
			s.sections = append(s.sections, part)
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	return s
}

func parseSection(tokens []string) (s section) {
	var pieces []piece
	places, padded, adds, whole := 0, false, false, true
	for _, token := range tokens {
		switch first := token[0]; {
		case isOneOf(token, "0#?"):
			adds, padded = adds || padded, padded || token == "0"
			pieces, places = append(pieces, piece{place: first}), places+1
		case token == "@" || strings.EqualFold(token, "general") || strings.EqualFold(token, "g/通用格式"):
			pieces, places = append(pieces, piece{place: '@'}), places+1
		case places > 0 && isOneOf(token, ".%Ee"):
			whole = false
		case first == '[':
			if m := condition.FindStringSubmatch(token); m != nil {
				s.comparison = m[1]
				s.bound, _ = strconv.ParseFloat(m[2], 64)
			}
		case token == "," || first == '_' || first == '*':
		default:
			literal := strings.Trim(token, `"`)
			if first == '\\' || first == '!' {
				literal = token[1:]
			}
			adds = adds || strings.ContainsFunc(literal, unicode.IsDigit) || places == 0 && strings.ContainsFunc(literal, unicode.IsLetter)
			pieces = append(pieces, piece{literal: literal})
		}
	}
	if adds && whole && places > 0 {
		s.pieces = pieces
	}
	return s
}

func (s section) holds(value float64) bool {
	return s.comparison == "" || value < s.bound && strings.Contains(s.comparison, "<") ||
		value > s.bound && strings.Contains(s.comparison, ">") || value == s.bound && strings.Contains(s.comparison, "=")
}

// show fills the places from the right. The first takes all the digits that are left.
func (s section) show(value string) string {
	if s.pieces == nil || value == "" {
		return value
	}
	first := slices.IndexFunc(s.pieces, func(p piece) bool { return p.place != 0 })
	shown := ""
	for i, p := range slices.Backward(s.pieces) {
		switch {
		case p.place == 0:
			shown = p.literal + shown
		case value != "" && (i == first || p.place == '@'):
			shown, value = value+shown, ""
		case value != "":
			shown, value = value[len(value)-1:]+shown, value[:len(value)-1]
		case p.place == '0':
			shown = "0" + shown
		}
	}
	return shown
}

// number writes a value with the 15 digits that a spreadsheet keeps. A longer
// one comes out with an exponent, which shows that it has lost digits.
func (s style) number(value float64) string {
	if s.date {
		if moment, err := excelize.ExcelDateToTime(value, false); err == nil {
			return strings.TrimSuffix(moment.Format(MomentLayout), " 00:00:00")
		}
	}
	text := strconv.FormatFloat(value, 'G', 15, 64)
	if i := slices.IndexFunc(s.sections, func(part section) bool { return part.holds(value) }); i >= 0 && !strings.ContainsAny(text, "-.E") {
		return s.sections[i].show(text)
	}
	return text
}

// styles are a workbook's, by the number that its cells know them by.
type styles []style

func (ss styles) at(index int) style {
	if index >= 0 && index < len(ss) {
		return ss[index]
	}
	return style{}
}

// formats parses each of a workbook's number formats once, however many styles use it.
type formats map[int]style

func (fs formats) style(id int, struck bool) style {
	s, defined := fs[id]
	if !defined {
		s = parseFormat(id, "")
	}
	s.struck = struck
	return s
}

func isOneOf(token, letters string) bool {
	return len(token) == 1 && strings.ContainsAny(token, letters)
}
