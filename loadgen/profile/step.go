package profile

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"
)

// A Step is one HTTP request of an action.
type Step struct {
	Line
	Method string
	// Target is the path and query, which follow the URL of --target.
	Target      Template
	Headers     []Header
	Body        Template
	ContentType string
	Captures    []Capture
	// Expect, if set, must match the reply. Until repeats the step until it matches.
	Expect, Until *Match
	Follow        bool
	// NamesTeacher is whether the request says which teacher it is about.
	NamesTeacher bool
}

// A Header is sent with a step.
type Header struct {
	Name  string
	Value Template
}

func (p *parser) steps(n *yaml.Node) (steps []Step) {
	if n == nil {
		return nil
	}
	for _, item := range p.items(n) {
		step := p.step(item)
		for _, capture := range step.Captures {
			p.known[capture.Name] = true
		}
		steps = append(steps, step)
	}
	return steps
}

func (p *parser) step(n *yaml.Node) Step {
	s, before := Step{Line: p.line(n)}, len(p.placeholders)
	body := func(contentType string, compile func(*yaml.Node) Template) func(*yaml.Node) {
		return func(n *yaml.Node) {
			if s.ContentType != "" {
				p.fail(n, "a step has either form or json")
			}
			s.ContentType, s.Body = contentType, compile(n)
		}
	}
	p.fields(n, fields{
		"request": func(n *yaml.Node) { s.Method, s.Target = p.requestLine(n) },
		"headers": func(n *yaml.Node) { s.Headers = p.headers(n) },
		"form":    body("application/x-www-form-urlencoded", p.form),
		"json":    body("application/json", p.json),
		"capture": func(n *yaml.Node) { s.Captures = p.captures(n) },
		"expect":  func(n *yaml.Node) { s.Expect = p.condition(n) },
		"until":   func(n *yaml.Node) { s.Until = p.condition(n) },
		"follow":  func(n *yaml.Node) { s.Follow = p.boolean(n) },
	})
	switch {
	case s.Method == "":
		p.fail(n, "the step has no request, such as `request: POST /choose`")
	case s.Method == http.MethodGet && s.ContentType != "":
		p.fail(n, "a GET has no body; put the values after ? in its path")
	}
	s.NamesTeacher = slices.ContainsFunc(p.placeholders[before:], func(used Placeholder) bool { return used.Source == FromTeacher })
	return s
}

func (p *parser) boolean(n *yaml.Node) (value bool) {
	if p.resolve(n).Decode(&value) != nil {
		p.fail(n, "this must be true or false")
	}
	return value
}

// requestForm admits only a path, so that no request can leave the target.
var requestForm = regexp.MustCompile(`^(?i:(GET|POST|PUT|PATCH|DELETE))\s+(/[^?#]*)(\?[^#]*)?$`)

func (p *parser) requestLine(n *yaml.Node) (method string, target Template) {
	found := requestForm.FindStringSubmatch(strings.TrimSpace(p.text(n)))
	if found == nil {
		p.fail(n, "a request is a method and a path, such as POST /choose; the host comes from --target")
		return "", nil
	}
	if _, err := url.PathUnescape(found[2]); err != nil {
		p.fail(n, "write a plain %% in a path as %%25")
	}
	return strings.ToUpper(found[1]), append(p.template(n, found[2], inPath), p.template(n, found[3], inQuery)...)
}

func (p *parser) headers(n *yaml.Node) (headers []Header) {
	p.pairs(n, func(key, value *yaml.Node) {
		text := strings.TrimSpace(p.text(value))
		if !httpguts.ValidHeaderFieldName(key.Value) || !httpguts.ValidHeaderFieldValue(text) {
			p.fail(key, "%q is not a valid header", key.Value)
		}
		// A header that was copied from a browser would ask for encodings that nothing here unpacks.
		if name := http.CanonicalHeaderKey(key.Value); name != "Accept-Encoding" {
			headers = append(headers, Header{name, p.template(value, text, inHeader)})
		}
	})
	return headers
}

// form sends a list as one field for each item.
func (p *parser) form(n *yaml.Node) (t Template) {
	p.pairs(n, func(key, value *yaml.Node) {
		items := p.items(value)
		if value.Tag == "!!null" {
			items = []*yaml.Node{value}
		}
		for _, item := range items {
			if len(t) > 0 {
				t = append(t, literal("&")...)
			}
			t = append(t, slices.Concat(p.template(key, key.Value, inForm), literal("="), p.template(item, p.text(item), inForm))...)
		}
	})
	return t
}

func (p *parser) json(n *yaml.Node) Template {
	var members []Template
	switch n = p.resolve(n); n.Kind {
	case yaml.MappingNode:
		p.pairs(n, func(key, value *yaml.Node) {
			members = append(members, slices.Concat(p.jsonString(key), literal(":"), p.json(value)))
		})
		return enclosed("{", members, "}")
	case yaml.SequenceNode:
		for _, item := range n.Content {
			members = append(members, p.json(item))
		}
		return enclosed("[", members, "]")
	}
	switch found := placeholderForm.FindStringSubmatch(n.Value); {
	case found != nil && found[4] != "":
		return p.template(n, n.Value, asNumber)
	case strings.Contains(n.Value, ":number}"):
		p.fail(n, "a placeholder with :number must be the whole value")
	case n.Tag == "!!null":
		return literal("null")
	case n.Tag != "!!str" && json.Valid([]byte(strings.ToLower(n.Value))):
		return literal(strings.ToLower(n.Value))
	}
	return p.jsonString(n)
}

func (p *parser) jsonString(n *yaml.Node) Template {
	return enclosed(`"`, []Template{p.template(n, n.Value, inString)}, `"`)
}

func enclosed(opening string, members []Template, closing string) Template {
	t := literal(opening)
	for i, member := range members {
		if i > 0 {
			t = append(t, literal(",")...)
		}
		t = append(t, member...)
	}
	return append(t, literal(closing)...)
}
