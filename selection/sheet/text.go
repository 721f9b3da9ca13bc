package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/duoselect/duoselect/selection"
)

// sampleBytes is how much of a text file decides its separator.
const sampleBytes = 128 << 10

var (
	markup = regexp.MustCompile(`(?i)^\s*<(\?xml|!doctype|html|table|meta|head|style)`)
	// Spreadsheets write these; any other guess is wrong more often than right.
	trustedEncoding = regexp.MustCompile(`(?i)^(utf-8|utf-16[lb]e|gb2312|gbk|gb18030)`)
)

func readText(file File, headers matcher) ([]*grid, error) {
	text, err := decode(file)
	if err != nil {
		return nil, err
	}
	if markup.Match(text) {
		return nil, refuse(file, "this is a web page or XML, whatever its name; open it in Excel and save it as .xlsx")
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	g, err := split(text, separator(text, headers))
	if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, Problems{Place{File: file.Name, Row: parse.StartLine}.Problem(
			"a quotation mark opens a cell and none ends it; close it, and double any quotation mark inside")}
	}
	return []*grid{g}, err
}

func decode(file File) ([]byte, error) {
	name := cmp.Or(file.Encoding, "utf-8")
	if file.Encoding == "" && !utf8.Valid(file.Data) {
		if name = chardet.Detect(file.Data).Encoding; !trustedEncoding.MatchString(name) {
			return nil, refuse(file,
				"this is not a workbook, and its text encoding is unclear (best guess %s); give %s, such as gb18030, or save it as .xlsx", Quote(name), selection.NextEncoding)
		}
		name = trustedEncoding.FindString(name)
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, refuse(file, "%s is not a known encoding; try utf-8, gb18030, big5 or utf-16", Quote(name))
	}
	if encoding == simplifiedchinese.GBK { // which lacks the rare characters of names
		encoding = simplifiedchinese.GB18030
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), file.Data)
	return text, err
}

// separator picks the one under which the header is best recognised. Counting
// them would be misled by titles and by commas inside cells.
func separator(text []byte, headers matcher) rune {
	var best header
	chosen := ','
	for _, candidate := range ",;\t，|" {
		g, _, _ := scan(text[:min(len(text), sampleBytes)], candidate, true)
		h := headers.find(g.lines)
		if h.outranks(best) || len(best.columns) == 0 && h.width > max(1, best.width) {
			best, chosen = h, candidate
		}
	}
	return chosen
}

// split reads strictly first, because lazy quoting lets one unclosed quotation
// mark swallow the rest of the file. A mark inside a plain cell is harmless.
func split(text []byte, separator rune) (*grid, error) {
	if bytes.Count(text, []byte(string(separator))) > MaxCells {
		return nil, errTooMany
	}
	g, bareQuotes, err := scan(text, separator, false)
	if err == nil && bareQuotes {
		g, _, err = scan(text, separator, true)
	}
	return g, err
}

func scan(text []byte, separator rune, lazyQuotes bool) (g *grid, bareQuotes bool, err error) {
	limit := &pieceLimit{Reader: bytes.NewReader(text)}
	r := csv.NewReader(limit)
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	r.LazyQuotes, r.ReuseRecord = lazyQuotes, true
	g = &grid{separator: separator, lines: make([]line, 0, min(bytes.Count(text, []byte("\n"))+1, MaxRows/2))}
	var spent budget
	var l line
	for err == nil {
		var record []string
		limit.read = 0
		switch record, err = r.Read(); {
		case errors.Is(err, io.EOF):
			return g, bareQuotes, nil
		case errors.Is(err, csv.ErrBareQuote):
			bareQuotes, err = true, spent.spend(1, 0, 0)
		case errors.Is(err, errTooLong) && bytes.Count(text, []byte(`"`))%2 == 1:
			err = &csv.ParseError{StartLine: l.number + 1, Err: csv.ErrQuote}
		case err == nil:
			l = line{cells: l.cells[:0], width: len(record)}
			l.number, _ = r.FieldPos(0)
			for i := 0; i < len(record) && err == nil; i++ {
				l.cells, err = spent.put(l.cells, cell{text: unguard(record[i]), column: int32(i)})
			}
			err = cmp.Or(err, g.add(l, &spent))
		}
	}
	return g, bareQuotes, err
}

// unguard removes what exporters put around text to keep a spreadsheet from
// changing it: ="007", and the apostrophe that guard adds.
func unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && runsAsFormula(rest) {
		return rest
	}
	if rest, ok := strings.CutPrefix(cell, `="`); ok && rest != "" && strings.Index(rest, `"`) == len(rest)-1 {
		return rest[:len(rest)-1]
	}
	return cell
}
