package sheet

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// numberFormat is the part of a cell's format that changes what it means.
// Zeros that pad an ID do, and so does being a date. Rounding and thousands
// separators do not: a grade average shown as 3.9 is still 3.85.
type numberFormat struct {
	date   bool
	prefix string
	digits int
}

var (
	padding     = regexp.MustCompile(`^(?:"([^"]*)"|\\(.))?(0+)(?:_.)?(?:;.*)?$`)
	formatNoise = regexp.MustCompile(`(?i)"[^"]*"|\[[^\]]*\]|[\\_*].|general`)
)

// parseFormat takes a format's number, and its code if the workbook defines one.
func parseFormat(id int, code string) numberFormat {
	if code == "" {
		return numberFormat{date: id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58}
	}
	if m := padding.FindStringSubmatch(code); m != nil {
		return numberFormat{prefix: m[1] + m[2], digits: len(m[3])}
	}
	return numberFormat{date: strings.ContainsAny(formatNoise.ReplaceAllString(code, ""), "ymdhYMDH")}
}

func (f numberFormat) matters() bool { return f.date || f.prefix != "" || f.digits > 1 }

// show writes a number with the 15 digits that a spreadsheet keeps. A longer
// one comes out with an exponent, which shows that it has lost digits.
func (f numberFormat) show(value float64) string {
	if f.date {
		if day, err := excelize.ExcelDateToTime(value, false); err == nil {
			return day.Format("2-Jan-06")
		}
	}
	text := strconv.FormatFloat(value, 'G', 15, 64)
	if strings.ContainsAny(text, "-.E") {
		return text
	}
	return f.prefix + strings.Repeat("0", max(0, f.digits-len(text))) + text
}
