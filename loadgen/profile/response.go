package profile

import (
	"html"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// A Response is a reply as rules and captures see it.
type Response struct {
	Status int
	Header http.Header
	// Location is that of the last redirect, followed or not.
	Location string
	// Body is in UTF-8.
	Body string
	// Cookie returns the value of one of the student's cookies.
	Cookie func(name string) string

	// readable keeps the result of unescaped for the next rule.
	readable string
}

func (r *Response) json(path string) gjson.Result {
	// gjson alone would also find an object inside an HTML page. PHP files often print a byte order mark first.
	body := strings.TrimPrefix(r.Body, "\uFEFF")
	if !gjson.Valid(body) {
		return gjson.Result{}
	}
	return gjson.Get(body, path)
}

var unicodeEscapes = regexp.MustCompile(`(\\u[0-9a-fA-F]{4}|\\/)+`)

// unescaped is the body as a person reads it. Many systems send Chinese as \u5df2 or &#24050;.
func (r *Response) unescaped() string {
	if r.readable != "" {
		return r.readable
	}
	if r.readable = html.UnescapeString(r.Body); strings.Contains(r.readable, `\`) {
		r.readable = unicodeEscapes.ReplaceAllStringFunc(r.readable, func(run string) string { return gjson.Parse(`"` + run + `"`).String() })
	}
	return r.readable
}

// A Capture takes a value from a reply, for later steps.
type Capture struct {
	Line
	Name                 string
	path, header, cookie string
	regex                *regexp.Regexp
}

// From returns the captured value, or "" if the reply has none.
func (c *Capture) From(r *Response) string {
	value, inPage := r.Body, false
	switch {
	case c.path != "":
		value = r.json(c.path).String()
	case c.header == "Location":
		value = r.Location
	case c.header != "":
		value = r.Header.Get(c.header)
	case c.cookie != "":
		value = r.Cookie(c.cookie)
	default:
		inPage = strings.Contains(r.Header.Get("Content-Type"), "html")
	}
	if c.regex == nil {
		return value
	}
	found := c.regex.FindStringSubmatch(value)
	if found == nil {
		return ""
	}
	// A copy, so that the session does not keep the whole page alive.
	if value = strings.Clone(found[min(1, len(found)-1)]); inPage {
		return html.UnescapeString(value)
	}
	return value
}

var captureName = regexp.MustCompile(`^[\pL\d_-]+$`)

func (p *parser) captures(n *yaml.Node) (captures []Capture) {
	p.pairs(n, func(key, value *yaml.Node) {
		c, sources := Capture{Line: p.line(key), Name: key.Value}, 0
		p.fields(value, fields{
			"regex":  func(n *yaml.Node) { c.regex = p.regexp(n) },
			"json":   func(n *yaml.Node) { c.path, sources = strings.TrimPrefix(p.filled(n), "$."), sources+1 },
			"header": func(n *yaml.Node) { c.header, sources = http.CanonicalHeaderKey(p.filled(n)), sources+1 },
			"cookie": func(n *yaml.Node) { c.cookie, sources = p.filled(n), sources+1 },
		})
		if sources > 1 || sources == 0 && c.regex == nil || !captureName.MatchString(c.Name) {
			p.fail(key, "a capture has a name of letters and digits, and one of regex, json, header and cookie")
		}
		captures = append(captures, c)
	})
	return captures
}
