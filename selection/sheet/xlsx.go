package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
)

// The cells of an .xlsx file are read here because excelize stops at damaged
// XML without an error, does not tell a formula that has no saved result from
// an empty cell, and pads every row to its last cell before it gives merged ones.

// mostDefinitions is more sheets, fonts, formats or styles than Excel allows in one workbook.
const mostDefinitions = 1 << 17

// modernBook is what the sheets of an .xlsx file share.
type modernBook struct {
	parts   map[string]*zip.File
	styles  styles
	strings sharedStrings
	// recalculate says that the writer asked for every formula to be calculated on opening.
	recalculate bool
	definitions int
	spent       budget
}

func readXLSX(file File) ([]*grid, error) {
	book, err := openModernBook(file)
	if err != nil {
		return nil, err
	}
	links, err := book.links("", "")
	if err != nil {
		return nil, err
	}
	folder, name := path.Split(cmp.Or(links.byKind["officeDocument"], "xl/workbook.xml"))
	if links, err = book.links(folder, name); err != nil {
		return nil, err
	}
	grids, ids, err := book.listSheets(folder + name)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(
		book.readStyles(cmp.Or(links.byKind["styles"], "xl/styles.xml")),
		book.readStrings(cmp.Or(links.byKind["sharedStrings"], "xl/sharedstrings.xml")),
	); err != nil {
		return nil, err
	}
	for i, g := range grids {
		if err := book.readSheet(file, g, links.byID[ids[i]]); err != nil {
			return nil, err
		}
	}
	return grids, nil
}

// openModernBook can trust the sizes in the directory: archive/zip fails on a part that outgrows its own.
func openModernBook(file File) (*modernBook, error) {
	archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	book := &modernBook{parts: map[string]*zip.File{}}
	var size uint64
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, MaxUnpackedBytes+1); size > MaxUnpackedBytes {
			return nil, refuse(file, "the workbook unpacks to more than the limit of %d MB; split it, or save the sheet as CSV", MaxUnpackedBytes>>20)
		}
		book.parts[partName("", part.Name)] = part
	}
	return book, nil
}

func partName(folder, target string) string {
	if target = strings.ReplaceAll(target, `\`, "/"); !strings.HasPrefix(target, "/") {
		target = folder + target
	}
	return strings.ToLower(path.Clean("/" + target)[1:])
}

// read visits the children of a part's root. No part can be read twice, so that
// sheets which share one cannot make a small file slow.
func (b *modernBook) read(name string, visit func(*xmlPart, element) error) error {
	file, ok := b.parts[name]
	if !ok {
		return fmt.Errorf("no part %s", name)
	}
	delete(b.parts, name)
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	part := newXMLPart(content)
	return part.root(func(e element) error { return visit(part, e) })
}

func (b *modernBook) readIfPresent(name string, visit func(*xmlPart, element) error) error {
	if b.parts[name] == nil {
		return nil
	}
	return b.read(name, visit)
}

func (b *modernBook) countDefinition() error {
	if b.definitions++; b.definitions > mostDefinitions {
		return errors.New("too many sheets or styles")
	}
	return nil
}

// partLinks name the parts that one part refers to.
type partLinks struct{ byID, byKind map[string]string }

func (b *modernBook) links(folder, name string) (partLinks, error) {
	links := partLinks{map[string]string{}, map[string]string{}}
	return links, b.readIfPresent(folder+"_rels/"+name+".rels", func(_ *xmlPart, e element) error {
		target := partName(folder, e.attribute("Target"))
		links.byID[e.attribute("Id")], links.byKind[path.Base(e.attribute("Type"))] = target, target
		return b.countDefinition()
	})
}

func (b *modernBook) listSheets(name string) (grids []*grid, ids []string, err error) {
	err = b.read(name, func(part *xmlPart, e element) error {
		b.recalculate = b.recalculate || isTrue(e.attribute("fullCalcOnLoad"))
		if e.Name.Local != "sheets" {
			return nil
		}
		return part.children(func(e element) error {
			hidden := e.attribute("state") != "" && e.attribute("state") != "visible"
			grids, ids = append(grids, &grid{name: e.attribute("name"), hidden: hidden}), append(ids, e.attribute("id"))
			return b.countDefinition()
		})
	})
	return grids, ids, err
}

// readStyles relies on the order that the standard gives: formats, fonts, styles.
func (b *modernBook) readStyles(name string) error {
	codes, struckFonts := formats{}, map[int]bool{}
	return b.readIfPresent(name, func(part *xmlPart, list element) error {
		index := -1
		return part.children(func(e element) (err error) {
			switch index++; list.Name.Local {
			case "numFmts":
				codes[e.number("numFmtId")] = parseFormat(e.number("numFmtId"), e.attribute("formatCode"))
			case "fonts":
				err = part.children(func(e element) error {
					struckFonts[index] = struckFonts[index] || e.strikes()
					return nil
				})
			case "cellXfs":
				b.styles = append(b.styles, codes.style(e.number("numFmtId"), struckFonts[e.number("fontId")]))
			default:
				return nil
			}
			return cmp.Or(err, b.countDefinition())
		})
	})
}

// sharedStrings holds a workbook's texts end to end.
type sharedStrings struct {
	all    strings.Builder
	ends   []int32
	struck []bool
}

func (b *modernBook) readStrings(name string) error {
	s := &b.strings
	return b.readIfPresent(name, func(part *xmlPart, e element) error {
		if e.Name.Local != "si" {
			return nil
		}
		if len(s.ends) == MaxCells {
			return errTooMany
		}
		text, struck, err := part.richText()
		s.all.WriteString(text)
		s.ends, s.struck = append(s.ends, int32(s.all.Len())), append(s.struck, struck)
		return err
	})
}

func (s *sharedStrings) at(index int) (text string, struck bool, err error) {
	if index < 0 || index >= len(s.ends) {
		return "", false, errors.New("a cell's text is missing")
	}
	start := int32(0)
	if index > 0 {
		start = s.ends[index-1]
	}
	return s.all.String()[start:s.ends[index]], s.struck[index], nil
}
