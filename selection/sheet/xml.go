package sheet

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// xmlPart streams one part of an .xlsx file.
type xmlPart struct {
	decoder *xml.Decoder
	limit   pieceLimit
	depth   int
}

func newXMLPart(content io.Reader) *xmlPart {
	p := &xmlPart{limit: pieceLimit{Reader: content}}
	p.decoder = xml.NewDecoder(&p.limit)
	p.decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	return p
}

func (p *xmlPart) next() (xml.Token, error) {
	const deepest = 64
	p.limit.read = 0
	token, err := p.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		if p.depth++; p.depth > deepest {
			err = errors.New("elements are nested too deeply")
		}
	case xml.EndElement:
		p.depth--
	}
	return token, err
}

// element is a start tag.
type element xml.StartElement

func (e element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (e element) number(name string) int {
	value := e.attribute(name)
	if value == "" {
		return 0
	}
	n, _ := strconv.Atoi(value)
	return n
}

func isTrue(value string) bool { return value == "1" || value == "true" }

// strikes reports whether the element is a font's strike-through, which is on unless it says otherwise.
func (e element) strikes() bool {
	return e.Name.Local == "strike" && (e.attribute("val") == "" || isTrue(e.attribute("val")))
}

// children visits the children of the open element, and skips what visit leaves unread.
func (p *xmlPart) children(visit func(element) error) error {
	for depth := p.depth; p.depth >= depth; {
		token, err := p.next()
		if start, ok := token.(xml.StartElement); ok && err == nil && p.depth == depth+1 {
			err = visit(element(start))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// root visits the children of the document's root, and reads on to the end, where a zip file's checksum is tested.
func (p *xmlPart) root(visit func(element) error) error {
	found := false
	err := p.children(func(element) error {
		found = true
		return p.children(visit)
	})
	if found && errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// text reads the open element's own text.
func (p *xmlPart) text() (string, error) {
	var text strings.Builder
	for depth := p.depth; p.depth >= depth; {
		token, err := p.next()
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
		if text.Len() > MaxPieceBytes {
			err = errTooLong
		}
		if err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// richText reads a string that may come in runs of different fonts, without its pronunciation guides.
func (p *xmlPart) richText() (text string, struck bool, err error) {
	var all strings.Builder
	var visit func(element) error
	visit = func(e element) error {
		switch e.Name.Local {
		case "t":
			run, err := p.text()
			if all.WriteString(run); all.Len() > MaxPieceBytes {
				return errTooLong
			}
			return err
		case "r", "rPr":
			return p.children(visit)
		}
		struck = struck || e.strikes()
		return nil
	}
	err = p.children(visit)
	return unescape(all.String()), struck, err
}

// unescape restores the characters that XML cannot hold, such as _x000D_.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}
