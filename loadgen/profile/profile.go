// Package profile reads the YAML file that describes another selection system:
// how its students sign in, select and withdraw, what its answers mean, and how
// its database is read and emptied. Every error names the line at fault.
package profile

import (
	_ "embed"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Starter is a commented profile to begin from.
//
//go:embed starter.yaml
var Starter string

const maxFileBytes = 1 << 20

// A Profile describes one system.
type Profile struct {
	SeatsPerStudent          int
	SignIn, Select, Withdraw []Step
	// Answers are tried in order on an action's last reply.
	Answers   []Rule
	AnswersAt Line
	// Settle is how long the system may take to write what it acknowledged.
	Settle                         time.Duration
	TeachersQuery, SelectionsQuery Statement

	path               string
	getenv             func(string) string
	students           Statement
	database           Template
	databaseAt         Line
	reset              []Statement
	command            []Template
	resetAt, commandAt Line
	// placeholders are all those of the steps and answers.
	placeholders []Placeholder
}

// A Statement is a line of the profile that is used as it stands.
type Statement struct {
	Line
	Text string
}

// A Line is a place in a profile. Number 0 means the whole file.
type Line struct {
	File   string
	Number int
}

// Errorf words an error that names the line.
func (l Line) Errorf(phrase selection.Phrase, args ...any) error {
	cause := selection.Errorf(phrase, args...)
	if l.Number == 0 {
		return selection.Errorf("%s: %w ## a file, and what is wrong with it", l.File, cause)
	}
	return selection.Errorf("%s, line %d: %w", l.File, l.Number, cause)
}

// Load reads a profile. That is enough to audit its database; a storm also needs Students.
func Load(path string, getenv func(string) string) (*Profile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, selection.Errorf("cannot read the profile: %w; `duoselect loadgen profile init` writes one", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	p := &Profile{SeatsPerStudent: 1, path: path, getenv: getenv}
	if len(text) > maxFileBytes {
		return nil, Line{File: path}.Errorf("a profile is at most %d MB", maxFileBytes>>20)
	}
	return p, parse(p, text)
}

// Env returns the value of ${env.NAME}.
func (p *Profile) Env(name string) string { return p.getenv(name) }

// Placeholders returns those of the steps and answers that have this source.
func (p *Profile) Placeholders(source Source) (found []Placeholder) {
	for _, placeholder := range p.placeholders {
		if placeholder.Source == source {
			found = append(found, placeholder)
		}
	}
	return found
}

// beside resolves a path that is relative to the profile.
func (p *Profile) beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(p.path), path)
}

// envValues are the values for a part of the profile that belongs to no student.
type envValues struct{ *Profile }

func (e envValues) Value(p Placeholder) string {
	if p.Source != FromEnv {
		return ""
	}
	return e.Env(p.Name)
}
