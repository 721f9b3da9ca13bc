package sheet

import (
	"encoding/binary"
	"io"
	"unicode/utf16"
)

// record is one record of an .xls stream ([MS-XLS] 2.1.4) with the CONTINUE
// records after it. Reading past its end panics, which readGrids reports as a
// damaged file.
type record struct {
	kind uint16
	data []byte
	more [][]byte
}

// nextRecord cuts the first record off a stream.
func nextRecord(stream []byte) (r record, rest []byte, err error) {
	for first := true; first || len(stream) >= 4 && binary.LittleEndian.Uint16(stream) == recordContinue; first = false {
		if len(stream) < 4 {
			return r, nil, io.ErrUnexpectedEOF
		}
		end := 4 + int(binary.LittleEndian.Uint16(stream[2:]))
		if end > len(stream) {
			return r, nil, io.ErrUnexpectedEOF
		}
		if first {
			r.kind, r.data = binary.LittleEndian.Uint16(stream), stream[4:end:end]
		} else {
			r.more = append(r.more, stream[4:end:end])
		}
		stream = stream[end:]
	}
	return r, stream, nil
}

func (r *record) done() bool { return len(r.data) == 0 && len(r.more) == 0 }

func (r *record) take(n int) []byte {
	if len(r.data) == 0 {
		r.data, r.more = r.more[0], r.more[1:]
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *record) skip(n int) {
	for n > 0 {
		n -= len(r.take(max(1, min(n, len(r.data)))))
	}
}

func (r *record) u8() int  { return int(r.take(1)[0]) }
func (r *record) u16() int { return int(binary.LittleEndian.Uint16(r.take(2))) }
func (r *record) u32() int { return int(binary.LittleEndian.Uint32(r.take(4))) }

// text reads a string of so many characters ([MS-XLS] 2.5.293). Where it runs
// on into the next record, that one says anew how wide its characters are.
func (r *record) text(length int) string {
	const wide, phonetic, rich = 1, 4, 8
	flags, trailer := r.u8(), 0
	if flags&rich != 0 {
		trailer += 4 * r.u16()
	}
	if flags&phonetic != 0 {
		trailer += r.u32()
	}
	units := make([]uint16, length)
	for i := range units {
		if len(r.data) == 0 {
			flags = r.u8()
		}
		if flags&wide != 0 {
			units[i] = binary.LittleEndian.Uint16(r.take(2))
		} else {
			units[i] = uint16(r.take(1)[0])
		}
	}
	r.skip(trailer)
	return string(utf16.Decode(units))
}
