package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
)

// Exit statuses.
const (
	exitClean       = 0
	exitFailed      = 1
	exitUsage       = 2
	exitViolated    = 3
	exitThreshold   = 4
	exitInterrupted = 130
)

// Verdicts that a command returns after it has printed its report.
var (
	errViolated     = errors.New("an invariant is violated")
	errThreshold    = errors.New("a threshold was missed")
	errUndetermined = selection.Errorf("there is no verdict")
)

// usageError is a command line that makes no sense.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usageErrorf(phrase selection.Phrase, args ...any) error {
	return usageError{selection.Errorf(phrase, args...)}
}

// exit reports err and chooses the exit status.
func (a *app) exit(ctx context.Context, cmd *cobra.Command, err error) int {
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errViolated):
		return exitViolated
	case ctx.Err() != nil:
		a.complain(selection.Textf("interrupted").In(a.lang))
		return exitInterrupted
	case errors.Is(err, errThreshold):
		return exitThreshold
	case misused || !a.started:
		a.complain(a.say("%v\nSee `%s --help`.", wordFlagError(err), cmd.CommandPath()))
		return exitUsage
	}
	a.complain(selection.Explain(err, a.lang))
	return exitFailed
}

// urlPassword finds a password in a URL that was typed in the wrong place, and so got quoted.
var urlPassword = regexp.MustCompile(`(:/{1,2}[^:/\s"]*:)\S+@`)

func (a *app) complain(message string) {
	message = urlPassword.ReplaceAllStringFunc(message, func(match string) string {
		if match == "://user:password@" { // our own example
			return match
		}
		return urlPassword.ReplaceAllString(match, "${1}***@")
	})
	_, _ = fmt.Fprintln(a.Stderr, "duoselect:", render.PlainLines(message))
}
