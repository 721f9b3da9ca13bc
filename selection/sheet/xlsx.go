package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Built-in number formats.
const (
	dayMonthYear = 15 // d-mmm-yy, which cannot pass for a number
	asText       = 49
	unformatted  = -1 // no such format; General would round a number of 12 digits
)

func readXLSX(file File) ([]*grid, error) {
	if err := checkUnpackedSize(file); err != nil {
		return nil, err
	}
	// With both limits equal, excelize keeps rosters out of temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(file.Data),
		excelize.Options{UnzipSizeLimit: MaxUnpackedBytes, UnzipXMLSizeLimit: MaxUnpackedBytes})
	if err != nil {
		return nil, err
	}
	defer func() { _ = book.Close() }()
	names := book.GetSheetList()
	if len(names) == 0 {
		return nil, errors.New("no worksheets")
	}
	merged, err := inspectSheets(book)
	if err != nil {
		return nil, err
	}
	dropDisplayFormats(book)
	var spent budget
	grids := make([]*grid, len(names))
	for i, name := range names {
		if grids[i], err = readWorksheet(book, name, &spent); err == nil && merged && len(grids[i].lines) > 0 {
			err = fillMerged(book, grids[i], &spent)
		}
		if err != nil {
			return nil, err
		}
	}
	return grids, nil
}

// checkUnpackedSize can trust the directory: archive/zip fails on a part that
// outgrows its stated size.
func checkUnpackedSize(file File) error {
	archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil {
		return err
	}
	var size uint64
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, MaxUnpackedBytes+1); size > MaxUnpackedBytes {
			return refuse(file, "the workbook unpacks to more than the limit of %d MB; split it, or save the sheet as CSV", MaxUnpackedBytes>>20)
		}
	}
	return nil
}

var mergedRange = regexp.MustCompile(`mergeCell ref="[A-Z]+(\d+):[A-Z]+(\d+)"`)

// inspectSheets looks at the unparsed sheets for what excelize's row stream
// tells late or never: that they are too long, cut short, or have cells merged
// across rows. Asking for merged cells parses a whole sheet, so it is done
// only then.
func inspectSheets(book *excelize.File) (merged bool, err error) {
	var spent budget
	book.Pkg.Range(func(key, value any) bool {
		name, _ := key.(string)
		part, _ := value.([]byte)
		if !strings.HasPrefix(name, "xl/worksheets/") || !strings.HasSuffix(name, ".xml") {
			return true
		}
		err = spent.spend(bytes.Count(part, []byte("</row>")), 0)
		if !bytes.HasSuffix(bytes.TrimSpace(part), []byte("worksheet>")) {
			err = io.ErrUnexpectedEOF
		}
		for _, m := range mergedRange.FindAllSubmatch(part, -1) {
			merged = merged || !bytes.Equal(m[1], m[2])
		}
		return err == nil
	})
	return merged, err
}

// dropDisplayFormats leaves excelize only the number formats that matter.
func dropDisplayFormats(book *excelize.File) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return
	}
	codes := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
	}
	for _, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		switch format := parseFormat(*style.NumFmtID, codes[*style.NumFmtID]); {
		case format.date:
			*style.NumFmtID = dayMonthYear
		case !format.matters():
			*style.NumFmtID = unformatted
		}
	}
}

func readWorksheet(book *excelize.File, name string, spent *budget) (*grid, error) {
	visible, err := book.GetSheetVisible(name)
	if err != nil {
		return nil, err
	}
	rows, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	g := &grid{name: name, hidden: !visible}
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err == nil {
			err = g.add(number, cells, spent)
		}
		if err != nil {
			return nil, err
		}
	}
	return g, rows.Close()
}

func fillMerged(book *excelize.File, g *grid, spent *budget) error {
	ranges, err := book.GetMergeCells(g.name, true)
	if err != nil {
		return err
	}
	for _, r := range ranges {
		column, top, startErr := excelize.CellNameToCoordinates(r.GetStartAxis())
		_, bottom, endErr := excelize.CellNameToCoordinates(r.GetEndAxis())
		if err := errors.Join(startErr, endErr); err != nil {
			return err
		}
		if err := g.fillDown(top, bottom, column-1, spent); err != nil {
			return err
		}
	}
	return nil
}
