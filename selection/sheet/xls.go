package sheet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/richardlehane/mscfb"
)

// The cells of an .xls file are read here because the Go libraries for it give
// wrong values without an error: 3.85 as 385, a zero-padded ID as a date, a
// placeholder for a formula, and an address for a linked name.

// Record types, from [MS-XLS] 2.3.
const (
	recordFormula    = 0x0006
	recordEOF        = 0x000A
	recordFilePass   = 0x002F
	recordFont       = 0x0031
	recordContinue   = 0x003C
	recordBoundSheet = 0x0085
	recordMulRK      = 0x00BD
	recordXF         = 0x00E0
	recordMergeCells = 0x00E5
	recordSST        = 0x00FC
	recordLabelSST   = 0x00FD
	recordNumber     = 0x0203
	recordLabel      = 0x0204
	recordBoolErr    = 0x0205
	recordString     = 0x0207
	recordRow        = 0x0208
	recordRK         = 0x027E
	recordFormat     = 0x041E
	recordBOF        = 0x0809
)

var errPassword = errors.New("password")

// legacyBook is what the sheets of an .xls file share.
type legacyBook struct {
	strings     []string
	formats     formats
	struckFonts []bool
	styles      styles
	spent       budget
}

func readXLS(file File) ([]*grid, error) {
	stream, err := workbookStream(file.Data)
	var grids []*grid
	if err == nil {
		grids, err = (&legacyBook{formats: formats{}}).read(stream)
	}
	if errors.Is(err, errPassword) {
		return nil, refuse(file, "the workbook has a password; save a copy without one")
	}
	return grids, err
}

func workbookStream(data []byte) ([]byte, error) {
	container, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	for _, entry := range container.File {
		switch {
		case len(entry.Path) > 0: // inside an embedded object
		case entry.Name == "Workbook" || entry.Name == "WORKBOOK":
			return io.ReadAll(io.LimitReader(entry, int64(len(data))))
		case entry.Name == "EncryptedPackage":
			return nil, errPassword
		}
	}
	return nil, errors.New("no Excel 97-2003 workbook inside")
}

func (b *legacyBook) read(stream []byte) ([]*grid, error) {
	var grids []*grid
	var offsets []int
	_, err := eachRecord(stream, func(r *record) error {
		switch r.kind {
		case recordFilePass:
			return errPassword
		case recordFormat:
			id := r.u16()
			b.formats[id] = parseFormat(id, r.text(r.u16()))
		case recordFont:
			const strikeOut, missingFont = 8, 4 // fonts are numbered without a 4
			if r.skip(2); len(b.struckFonts) == missingFont {
				b.struckFonts = append(b.struckFonts, false)
			}
			b.struckFonts = append(b.struckFonts, r.u16()&strikeOut != 0)
		case recordXF:
			font, id := r.u16(), r.u16()
			b.styles = append(b.styles, b.formats.style(id, font < len(b.struckFonts) && b.struckFonts[font]))
		case recordSST:
			r.skip(4)
			for count := r.u32(); count > 0 && !r.done(); count-- {
				b.strings = append(b.strings, r.text(r.u16()))
			}
		case recordBoundSheet:
			offset, state, kind := r.u32(), r.u8(), r.u8()
			if kind == 0 { // not a chart or macros
				grids, offsets = append(grids, &grid{name: r.text(r.u8()), hidden: state&3 != 0}), append(offsets, offset)
			}
		}
		if len(b.formats)+len(b.styles)+len(grids) > mostDefinitions {
			return errors.New("too many sheets or styles")
		}
		return nil
	})
	// Sheets that shared their bytes would make a small file slow to read.
	for i, left := 0, len(stream); err == nil && i < len(grids); i++ {
		var size int
		size, err = b.readSheet(grids[i], stream[offsets[i]:])
		if left -= size; left < 0 {
			err = errors.New("sheets overlap")
		}
	}
	return grids, err
}

// eachRecord visits one substream, leaving out the charts nested in it, and
// returns its size.
func eachRecord(stream []byte, visit func(*record) error) (size int, err error) {
	for rest, depth := stream, 0; err == nil; {
		var r record
		switch r, rest, err = nextRecord(rest); {
		case err != nil:
		case r.kind == recordBOF:
			depth++
		case r.kind == recordEOF:
			if depth--; depth <= 0 {
				return len(stream) - len(rest), nil
			}
		case depth == 1:
			err = visit(&r)
		}
	}
	return 0, err
}

// legacySheet gathers the cells of one sheet, which come in any order.
type legacySheet struct {
	*legacyBook
	rows   map[int]Cells
	hidden map[int]bool
	merged []mergedColumn
	// row and column are those of the last cell: a formula's text follows it.
	row, column int
	style       style
}

type mergedColumn struct{ top, bottom, column int }

func (b *legacyBook) readSheet(g *grid, stream []byte) (int, error) {
	s := legacySheet{legacyBook: b, rows: map[int]Cells{}, hidden: map[int]bool{}}
	size, err := eachRecord(stream, s.visit)
	for _, row := range slices.Sorted(maps.Keys(s.rows)) {
		if err == nil {
			err = g.add(line{number: row + 1, cells: s.rows[row], hidden: s.hidden[row]}, &b.spent)
		}
	}
	for _, m := range s.merged {
		if err == nil {
			err = g.fillDown(m.top+1, m.bottom+1, m.column, &b.spent)
		}
	}
	return size, err
}

func (s *legacySheet) visit(r *record) error {
	switch r.kind {
	case recordLabelSST, recordLabel, recordNumber, recordRK, recordFormula, recordBoolErr:
		s.row, s.column, s.style = r.u16(), r.u16(), s.styles.at(r.u16())
		return s.set(s.value(r, s.style))
	case recordString:
		return s.set(s.style.text.show(r.text(r.u16())))
	case recordMulRK:
		for s.row, s.column = r.u16(), r.u16(); len(r.data) > 2; s.column++ {
			s.style = s.styles.at(r.u16())
			if err := s.set(s.style.number(packedNumber(r))); err != nil {
				return err
			}
		}
	case recordRow:
		const zeroHeight = 0x20
		row := r.u16()
		r.skip(10)
		s.hidden[row] = r.u16()&zeroHeight != 0
	case recordMergeCells:
		for range r.u16() {
			s.merged = append(s.merged, mergedColumn{top: r.u16(), bottom: r.u16(), column: r.u16()})
			r.skip(2)
		}
	}
	return nil
}

func (s *legacySheet) set(value string) (err error) {
	s.rows[s.row], err = s.spent.put(s.rows[s.row], cell{text: value, column: int32(s.column), struck: s.style.struck})
	return err
}

func (b *legacyBook) value(r *record, format style) string {
	switch r.kind {
	case recordLabelSST:
		return format.text.show(b.strings[r.u32()])
	case recordLabel:
		return format.text.show(r.text(r.u16()))
	case recordRK:
		return format.number(packedNumber(r))
	case recordBoolErr:
		return boolOrError(r.u8(), r.u8() != 0)
	}
	raw := r.take(8)
	if r.kind == recordNumber || raw[6] != 0xFF || raw[7] != 0xFF {
		return format.number(math.Float64frombits(binary.LittleEndian.Uint64(raw)))
	}
	// A formula whose result is no number ([MS-XLS] 2.5.133).
	const isBool, isError = 1, 2
	if raw[0] == isBool || raw[0] == isError {
		return boolOrError(int(raw[2]), raw[0] == isError)
	}
	return ""
}

// packedNumber reads an RK number ([MS-XLS] 2.5.217).
func packedNumber(r *record) float64 {
	const hundredths, integer = 1, 2
	bits := binary.LittleEndian.Uint32(r.take(4))
	value := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&integer != 0 {
		value = float64(int32(bits) >> 2) //nolint:gosec // the 30 bits are signed
	}
	if bits&hundredths != 0 {
		value /= 100
	}
	return value
}

func boolOrError(value int, isError bool) string {
	switch {
	case isError:
		return map[int]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!", 0x2A: "#N/A"}[value]
	case value != 0:
		return "TRUE"
	default:
		return "FALSE"
	}
}
