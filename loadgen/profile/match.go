package profile

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/duoselect/duoselect/loadgen/history"
)

// A Match is conditions on a reply, all of which must hold.
type Match struct {
	Line
	statuses       []int
	text, location Template
	regex          *regexp.Regexp
	json           []jsonCondition
}

type jsonCondition struct {
	path string
	want Template // nil for null
}

// A Rule gives the replies that it matches a meaning.
type Rule struct {
	Match
	Code history.Code
}

// ruleCodes are the meanings that an answer of another system can have.
var ruleCodes = []history.Code{
	history.OK, history.Full, history.AlreadySelected, history.NotHeld,
	history.AlreadyConfirmed, history.NotEligible, history.RoundClosed, history.Stale,
	history.InFlight, history.RateLimited, history.Busy, history.Unknown, history.Unauthorized,
}

// Answer returns the first rule that matches, or nil.
func (p *Profile) Answer(r *Response, values Values) *Rule {
	for i := range p.Answers {
		if p.Answers[i].Holds(r, values) {
			return &p.Answers[i]
		}
	}
	return nil
}

// Holds reports whether the reply meets every condition.
func (m *Match) Holds(r *Response, values Values) bool {
	holds := func(t Template, test func(want string) bool) bool {
		want, err := t.Expand(values)
		return t == nil || err == nil && test(want)
	}
	for _, condition := range m.json {
		got := r.json(condition.path)
		if !got.Exists() || (got.Type == gjson.Null) != (condition.want == nil) ||
			!holds(condition.want, func(want string) bool { return got.String() == want }) {
			return false
		}
	}
	return (m.statuses == nil || slices.Contains(m.statuses, r.Status)) &&
		holds(m.text, func(want string) bool { return strings.Contains(r.Body, want) || strings.Contains(r.unescaped(), want) }) &&
		holds(m.location, func(want string) bool {
			unescaped, _ := url.QueryUnescape(r.Location)
			return strings.Contains(r.Location, want) || strings.Contains(unescaped, want)
		}) &&
		(m.regex == nil || m.regex.MatchString(r.Body) || m.regex.MatchString(r.unescaped()))
}

func (p *parser) matchFields(m *Match) fields {
	return fields{
		"text":     func(n *yaml.Node) { m.text = p.template(n, p.filled(n), plain) },
		"location": func(n *yaml.Node) { m.location = p.template(n, p.filled(n), plain) },
		"regex":    func(n *yaml.Node) { m.regex = p.regexp(n) },
		"json": func(n *yaml.Node) {
			p.pairs(n, func(key, value *yaml.Node) { m.json = append(m.json, p.jsonConditions(key.Value, value)...) })
		},
		"status": func(n *yaml.Node) {
			m.statuses = []int{}
			for _, item := range p.items(n) {
				m.statuses = append(m.statuses, p.number(item, 100, 599))
			}
		},
	}
}

// jsonConditions makes {data: {ok: true}} the same as {data.ok: true}.
func (p *parser) jsonConditions(path string, n *yaml.Node) (all []jsonCondition) {
	switch n = p.resolve(n); {
	case n.Kind == yaml.MappingNode:
		p.pairs(n, func(key, value *yaml.Node) { all = append(all, p.jsonConditions(path+"."+key.Value, value)...) })
	case n.Kind == yaml.SequenceNode:
		all = []jsonCondition{{path + ".#", literal(strconv.Itoa(len(n.Content)))}}
		for i, item := range n.Content {
			all = append(all, p.jsonConditions(path+"."+strconv.Itoa(i), item)...)
		}
	case n.Tag == "!!null":
		all = []jsonCondition{{path, nil}}
	case n.Tag == "!!bool":
		all = []jsonCondition{{path, literal(strings.ToLower(n.Value))}}
	default:
		all = []jsonCondition{{path, p.template(n, n.Value, plain)}}
	}
	return all
}

func (p *parser) condition(n *yaml.Node) *Match {
	m := &Match{Line: p.line(n)}
	readers := p.matchFields(m)
	if p.fields(n, readers); len(p.resolve(n).Content) == 0 {
		p.fail(n, "give at least one of %s", strings.Join(slices.Sorted(maps.Keys(readers)), ", "))
	}
	return m
}

func (p *parser) parseAnswers(n *yaml.Node) {
	if n == nil {
		return
	}
	p.AnswersAt = p.line(n)
	for _, item := range p.items(n) {
		rule, name := Rule{Match: Match{Line: p.line(item)}}, ""
		readers := p.matchFields(&rule.Match)
		readers["code"] = func(n *yaml.Node) { name = p.text(n) }
		p.fields(item, readers)
		var err error
		if rule.Code, err = history.ParseCode(name); err != nil || !slices.Contains(ruleCodes, rule.Code) {
			p.fail(item, "the code %q is not one of %v", name, ruleCodes)
		}
		p.Answers = append(p.Answers, rule)
	}
	if !slices.ContainsFunc(p.Answers, func(r Rule) bool { return r.Code == history.OK }) {
		p.fail(n, "no rule has the code ok, so no selection could succeed")
	}
}
