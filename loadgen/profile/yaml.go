package profile

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/duoselect/duoselect/selection"
)

// maxNodes bounds how far aliases may multiply a small file.
const maxNodes = 20_000

// A parser walks the YAML and keeps the first error, so that its callers need not check each value.
type parser struct {
	*Profile
	err     error
	visited int
	// known are the captures that the step being parsed may use; inSignIn forbids teachers.
	known    map[string]bool
	inSignIn bool
}

var yamlLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func decode(path string, text []byte) (*yaml.Node, error) {
	var root, second yaml.Node
	decoder, at := yaml.NewDecoder(bytes.NewReader(text)), Line{File: path}
	err := decoder.Decode(&root)
	if err == nil {
		if err = decoder.Decode(&second); errors.Is(err, io.EOF) {
			return root.Content[0], nil
		}
	}
	switch {
	case err == nil:
		return nil, Line{path, second.Line}.Errorf("a profile is one YAML document; remove this ---")
	case errors.Is(err, io.EOF):
		return nil, at.Errorf("the profile is empty")
	case !utf8.Valid(text):
		return nil, at.Errorf("save the profile as UTF-8")
	}
	if found := yamlLine.FindStringSubmatch(err.Error()); found != nil {
		at.Number, _ = strconv.Atoi(found[1])
	}
	return nil, at.Errorf("this is not valid YAML (%s); indent with spaces, and put quotes around a placeholder inside { } or [ ]", yamlLine.ReplaceAllString(err.Error(), ""))
}

func (p *parser) line(n *yaml.Node) Line { return Line{p.path, n.Line} }

func (p *parser) fail(n *yaml.Node, phrase selection.Phrase, args ...any) {
	if p.err == nil {
		p.err = p.line(n).Errorf(phrase, args...)
	}
}

// resolve follows an alias. After an error it gives an empty value, which ends the walk.
func (p *parser) resolve(n *yaml.Node) *yaml.Node {
	if p.visited++; p.visited > maxNodes {
		p.fail(n, "the profile has more than %d values", maxNodes)
	}
	switch {
	case p.err != nil:
		return &yaml.Node{Kind: yaml.ScalarNode}
	case n.Kind == yaml.AliasNode:
		return n.Alias
	}
	return n
}

// pairs visits a mapping in the order in which it was written.
func (p *parser) pairs(n *yaml.Node, visit func(key, value *yaml.Node)) {
	if n = p.resolve(n); n.Kind != yaml.MappingNode {
		p.fail(n, "this must be a mapping, such as {name: value}")
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		if name := p.text(pair[0]); seen[name] {
			p.fail(pair[0], "%q is given twice", name)
		} else if pair[0].Tag == "!!merge" {
			p.fail(pair[0], "<< is not supported; use a plain alias, or write the values out")
		}
		seen[pair[0].Value] = true
		visit(pair[0], pair[1])
	}
}

// fields has a reader for each key that a mapping may have.
type fields map[string]func(*yaml.Node)

func (p *parser) fields(n *yaml.Node, readers fields) {
	p.pairs(n, func(key, value *yaml.Node) {
		if read, known := readers[key.Value]; known {
			read(value)
			return
		}
		p.fail(key, "unknown key %q; the keys here are %s", key.Value, strings.Join(slices.Sorted(maps.Keys(readers)), ", "))
	})
}

// items returns a list. A single value counts as a list of one, and nothing as an empty one.
func (p *parser) items(n *yaml.Node) []*yaml.Node {
	switch n = p.resolve(n); {
	case n.Kind == yaml.SequenceNode:
		return n.Content
	case n.Tag == "!!null":
		return nil
	}
	return []*yaml.Node{n}
}

// text returns a value as it was typed, so that 007 keeps its zeros.
func (p *parser) text(n *yaml.Node) string {
	if n = p.resolve(n); n.Kind != yaml.ScalarNode {
		p.fail(n, "this must be a single value; put quotes around text that holds : { or [")
	}
	return n.Value
}

// filled is text that may not be empty.
func (p *parser) filled(n *yaml.Node) string {
	text := p.text(n)
	if strings.TrimSpace(text) == "" {
		p.fail(n, "the value is empty")
	}
	return text
}

func (p *parser) number(n *yaml.Node, least, most int) int {
	number, err := strconv.Atoi(p.text(n))
	if err != nil || number < least || number > most {
		p.fail(n, "this must be a whole number from %d to %d", least, most)
	}
	return number
}

func (p *parser) regexp(n *yaml.Node) *regexp.Regexp {
	compiled, err := regexp.Compile(p.filled(n))
	if err != nil {
		p.fail(n, "the regex is not valid: %w", err)
	}
	return compiled
}
