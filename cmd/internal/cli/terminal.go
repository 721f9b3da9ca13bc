package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
)

var errDeclined = selection.Refusef(
	"nothing was changed: answer y, or add --yes to go on without being asked")

// confirm asks before a step that cannot be undone. Anything but yes is an error.
func (a *app) confirm(ctx context.Context, question selection.Text) error {
	_, _ = fmt.Fprintf(a.Stderr, "%s [y/N] ", render.Plain(question.In(a.lang)))
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.Stdin).ReadString('\n') // the end of input is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer == "y" || answer == "yes" || answer == "是" {
			return nil
		}
		return errDeclined
	}
}

// onTerminal reports whether a person is watching stderr.
func (a *app) onTerminal() bool {
	file, ok := a.Stderr.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// working runs work, with a spinner on a terminal once the command has taken a
// second. Counted from each call, several short steps would add up to a long silence.
func working[Result any](a *app, doing selection.Text, work func() (Result, error)) (Result, error) {
	if !a.onTerminal() {
		return work()
	}
	shown := make(chan *progressbar.ProgressBar, 1)
	timer := time.AfterFunc(max(time.Second-time.Since(a.began), 100*time.Millisecond), func() {
		shown <- progressbar.NewOptions(-1, progressbar.OptionSetWriter(a.Stderr), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetDescription(doing.In(a.lang)), progressbar.OptionSetRenderBlankState(true))
	})
	defer func() {
		if !timer.Stop() {
			_ = (<-shown).Finish() // only the spinner is lost
		}
	}()
	return work()
}
