package profile

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"
)

// A Source is where a placeholder's value comes from.
type Source string

// The sources, as they are written before the dot.
const (
	FromCapture Source = ""
	FromStudent Source = "student"
	FromTeacher Source = "teacher"
	FromEnv     Source = "env"
)

// A Placeholder is one ${…}.
type Placeholder struct {
	Line
	Source Source
	// Name is in lower case for a student's or a teacher's column.
	Name    string
	written string
	escape  func(string) (string, bool)
}

func (p Placeholder) String() string { return p.written }

// Fit escapes a value for the placeholder's place. Its error never quotes the value.
func (p Placeholder) Fit(value string) (string, error) {
	if value == "" {
		return "", p.Errorf("%s has no value", p)
	}
	escaped, fits := p.escape(value)
	if !fits {
		return "", p.Errorf("the value of %s cannot stand here: a JSON number has only digits and no leading zero, and a header no line break", p)
	}
	return escaped, nil
}

// Values fill placeholders. An empty one is missing.
type Values interface{ Value(Placeholder) string }

// A Template is text with placeholders, each of which knows how it must be escaped.
type Template []part

type part struct {
	text        string
	placeholder *Placeholder
}

func literal(text string) Template { return Template{{text: text}} }

// Expand fills in the placeholders.
func (t Template) Expand(values Values) (string, error) {
	if len(t) == 1 && t[0].placeholder == nil {
		return t[0].text, nil
	}
	var out strings.Builder
	for _, part := range t {
		if part.placeholder != nil {
			var err error
			if part.text, err = part.placeholder.Fit(values.Value(*part.placeholder)); err != nil {
				return "", err
			}
		}
		out.WriteString(part.text)
	}
	return out.String(), nil
}

// An escaper prepares the profile's own text, and values, for one place in a request.
type escaper struct {
	literal func(string) string
	value   func(string) (string, bool)
}

var (
	plain    = escaper{unchanged, infallible(unchanged)}
	inHeader = escaper{unchanged, func(s string) (string, bool) { return s, httpguts.ValidHeaderFieldValue(s) }}
	inPath   = escaper{escapeTypedURL, infallible(escapeSegment)}
	inQuery  = escaper{escapeTypedURL, infallible(url.QueryEscape)}
	inForm   = escaper{url.QueryEscape, infallible(url.QueryEscape)}
	inString = escaper{escapeJSON, infallible(escapeJSON)}
	asNumber = escaper{unchanged, func(s string) (string, bool) { return s, jsonNumber.MatchString(s) }}

	jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	notInURL   = regexp.MustCompile(`[^!-~]`)
)

func unchanged(s string) string { return s }

func infallible(escape func(string) string) func(string) (string, bool) {
	return func(s string) (string, bool) { return escape(s), true }
}

// escapeTypedURL escapes spaces and Chinese as a browser would, and leaves the URL's own punctuation.
func escapeTypedURL(s string) string { return notInURL.ReplaceAllStringFunc(s, url.PathEscape) }

func escapeSegment(s string) string {
	if s == "." || s == ".." {
		return strings.ReplaceAll(s, ".", "%2E")
	}
	return url.PathEscape(s)
}

func escapeJSON(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}

var (
	// placeholderStart finds $${, which stands for a plain ${, and anything that begins as a placeholder does.
	placeholderStart = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)
	placeholderForm  = regexp.MustCompile(`^\$\{\s*(?:(student|teacher|env)\.([^:}]+?)|([\pL\d_-]+))(:number)?\s*\}$`)
)

// template compiles text that stands at n.
func (p *parser) template(n *yaml.Node, text string, how escaper) (t Template) {
	for {
		at := placeholderStart.FindStringIndex(text)
		if at == nil {
			return append(t, part{text: how.literal(text)})
		}
		t = append(t, part{text: how.literal(text[:at[0]])})
		if written := text[at[0]:at[1]]; written == "$${" {
			t = append(t, part{text: how.literal("${")})
		} else {
			t = append(t, part{placeholder: p.placeholder(n, written, how)})
		}
		text = text[at[1]:]
	}
}

func (p *parser) placeholder(n *yaml.Node, written string, how escaper) *Placeholder {
	found := placeholderForm.FindStringSubmatch(written)
	if found == nil {
		// Only the start is quoted: the rest may be a password that happens to hold ${.
		p.fail(n, "%s is no placeholder: write one of %s, or %s for a plain %s", abridged(written), "${student.NAME}, ${teacher.NAME}, ${env.NAME}, ${CAPTURE}", "$${", "${")
		return nil
	}
	placeholder := Placeholder{Line: p.line(n), Source: Source(found[1]), Name: found[2] + found[3], written: written, escape: how.value}
	switch source := placeholder.Source; {
	case source == FromCapture && !p.known[placeholder.Name]:
		p.fail(n, "%s has no value: no earlier step captures it", written)
	case source == FromTeacher && p.inSignIn:
		p.fail(n, "%s has no value: no teacher is chosen at sign-in", written)
	case source == FromStudent || source == FromTeacher:
		placeholder.Name = strings.ToLower(placeholder.Name)
	}
	p.placeholders = append(p.placeholders, placeholder)
	return &placeholder
}

func abridged(written string) string {
	if strings.HasSuffix(written, "}") {
		return written
	}
	return fmt.Sprintf("%.2s…", written)
}
