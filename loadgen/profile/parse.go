package profile

import (
	"net/url"
	"regexp"
	"runtime"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

const (
	maxSeatsPerStudent = 100
	maxSettle          = 10 * time.Minute
)

func parse(profile *Profile, text []byte) error {
	root, err := decode(profile.path, text)
	if err != nil {
		return err
	}
	p := &parser{Profile: profile, known: map[string]bool{}}
	p.resetAt.File = p.path
	// Steps are parsed in the order in which they run, since each may use what earlier ones captured.
	var signIn, choose, withdraw, answers *yaml.Node
	p.fields(root, fields{
		"sign_in":           func(n *yaml.Node) { signIn = n },
		"select":            func(n *yaml.Node) { choose = n },
		"withdraw":          func(n *yaml.Node) { withdraw = n },
		"answers":           func(n *yaml.Node) { answers = n },
		"students":          func(n *yaml.Node) { p.students = Statement{p.line(n), p.filled(n)} },
		"seats_per_student": func(n *yaml.Node) { p.SeatsPerStudent = p.number(n, 1, maxSeatsPerStudent) },
		"database":          p.parseDatabase,
		"teachers":          func(n *yaml.Node) { p.TeachersQuery = p.sql(n) },
		"selections":        func(n *yaml.Node) { p.SelectionsQuery = p.sql(n) },
		"reset":             p.parseReset,
		"reset_command":     p.parseResetCommand,
		"settle":            p.parseSettle,
	})
	p.placeholders = nil // those of the database and the command have no part in requests
	p.inSignIn = true
	p.SignIn = p.steps(signIn)
	p.inSignIn = false
	p.Select = p.steps(choose)
	p.Withdraw = p.steps(withdraw)
	p.parseAnswers(answers)
	if p.err != nil {
		return p.err
	}
	return p.require(required{"database", len(p.database) > 0},
		required{"teachers", p.TeachersQuery.Text != ""}, required{"selections", p.SelectionsQuery.Text != ""})
}

type required struct {
	key     string
	present bool
}

func (p *Profile) require(keys ...required) error {
	for _, k := range keys {
		if !k.present {
			return Line{File: p.path}.Errorf("the key %q is missing; `duoselect loadgen profile init` writes an example", k.key)
		}
	}
	return nil
}

// parseDatabase escapes a placeholder that stands for the user or password of a URL.
func (p *parser) parseDatabase(n *yaml.Node) {
	p.databaseAt = p.line(n)
	text, cut := p.filled(n), 0
	if strings.HasPrefix(text, "mysql://") {
		cut = strings.LastIndex(text, "@") + 1
	}
	inURL := escaper{plain.literal, infallible(func(s string) string { return url.User(s).String() })}
	p.database = append(p.template(n, text[:cut], inURL), p.template(n, text[cut:], plain)...)
}

func (p *parser) sql(n *yaml.Node) Statement {
	text := p.filled(n)
	if strings.Contains(text, "${") {
		p.fail(n, "SQL takes no placeholders; write the value out")
	}
	return Statement{p.line(n), text}
}

func (p *parser) parseReset(n *yaml.Node) {
	p.resetAt = p.line(n)
	for _, item := range p.items(n) {
		p.reset = append(p.reset, p.sql(item))
	}
}

var envInShell = regexp.MustCompile(`\$\{env\.(\w+)\}`)

// parseResetCommand takes a list as a program and its arguments, and text as a line for the shell.
// The shell reads ${env.NAME} from its environment, so that the value cannot become a command.
func (p *parser) parseResetCommand(n *yaml.Node) {
	if p.commandAt = p.line(n); p.reset == nil {
		p.resetAt = p.line(n)
	}
	if p.resolve(n).Kind == yaml.SequenceNode {
		for _, item := range p.items(n) {
			p.command = append(p.command, p.template(item, p.text(item), plain))
		}
		return
	}
	words := []string{"/bin/sh", "-c", envInShell.ReplaceAllString(p.filled(n), "$${$1:?}")}
	if runtime.GOOS == "windows" {
		words = []string{"cmd", "/V:ON", "/C", envInShell.ReplaceAllString(p.filled(n), "!$1!")}
	}
	for _, word := range words {
		p.command = append(p.command, literal(word))
	}
}

func (p *parser) parseSettle(n *yaml.Node) {
	var err error
	if p.Settle, err = time.ParseDuration(p.text(n)); err != nil || p.Settle < 0 || p.Settle > maxSettle {
		p.fail(n, "settle is a time such as 500ms or 2s, up to %s", maxSettle)
	}
}
