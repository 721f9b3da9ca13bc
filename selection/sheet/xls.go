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
	recordRK         = 0x027E
	recordFormat     = 0x041E
	recordBOF        = 0x0809
)

var errPassword = errors.New("password")

// legacyBook is what the sheets of an .xls file share.
type legacyBook struct {
	strings []string
	codes   map[int]string
	styles  []numberFormat
	spent   budget
}

func readXLS(file File) ([]*grid, error) {
	stream, err := workbookStream(file.Data)
	var grids []*grid
	if err == nil {
		grids, err = (&legacyBook{codes: map[int]string{}}).read(stream)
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
			b.codes[id] = r.text(r.u16())
		case recordXF:
			r.skip(2)
			id := r.u16()
			b.styles = append(b.styles, parseFormat(id, b.codes[id]))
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
	rows   map[int][]string
	merged []mergedColumn
	// row and column are those of the last cell: a formula's text follows it.
	row, column int
}

type mergedColumn struct{ top, bottom, column int }

func (b *legacyBook) readSheet(g *grid, stream []byte) (int, error) {
	s := legacySheet{legacyBook: b, rows: map[int][]string{}}
	size, err := eachRecord(stream, s.visit)
	for _, row := range slices.Sorted(maps.Keys(s.rows)) {
		if err == nil {
			err = g.add(row+1, s.rows[row], &b.spent)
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
		s.row, s.column = r.u16(), r.u16()
		return s.set(s.value(r, s.style(r.u16())))
	case recordString:
		return s.set(r.text(r.u16()))
	case recordMulRK:
		for s.row, s.column = r.u16(), r.u16(); len(r.data) > 2; s.column++ {
			if err := s.set(s.style(r.u16()).show(packedNumber(r))); err != nil {
				return err
			}
		}
	case recordMergeCells:
		for range r.u16() {
			s.merged = append(s.merged, mergedColumn{top: r.u16(), bottom: r.u16(), column: r.u16()})
			r.skip(2)
		}
	}
	return nil
}

func (s *legacySheet) set(value string) error {
	if err := s.spent.spend(0, max(0, s.column-len(s.rows[s.row]))); err != nil {
		return err
	}
	s.rows[s.row] = setCell(s.rows[s.row], s.column, value)
	return nil
}

func (b *legacyBook) style(index int) numberFormat {
	if index < len(b.styles) {
		return b.styles[index]
	}
	return numberFormat{}
}

func (b *legacyBook) value(r *record, format numberFormat) string {
	switch r.kind {
	case recordLabelSST:
		return b.strings[r.u32()]
	case recordLabel:
		return r.text(r.u16())
	case recordRK:
		return format.show(packedNumber(r))
	case recordBoolErr:
		return boolOrError(r.u8(), r.u8() != 0)
	}
	raw := r.take(8)
	if r.kind == recordNumber || raw[6] != 0xFF || raw[7] != 0xFF {
		return format.show(math.Float64frombits(binary.LittleEndian.Uint64(raw)))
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
