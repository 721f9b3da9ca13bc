package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
)

// app is what every command shares: the process and the global flags.
type app struct {
	Process
	db, redis string
	json      bool
	lang      selection.Lang
	langGiven bool // by flag or environment, rather than by the locale
	started   bool // the command line was understood
}

// withStore runs use on the cohort in --db.
func (a *app) withStore(ctx context.Context, use func(*store.Store) error) error {
	s, err := store.Open(ctx, a.db)
	if err != nil {
		return err
	}
	err = use(s)
	if closeErr := s.Close(); err == nil {
		return closeErr
	}
	return err
}

// withOffice runs use on the office of the cohort in --db.
func (a *app) withOffice(ctx context.Context, use func(*office.Office) error) error {
	return a.withStore(ctx, func(s *store.Store) error { return use(office.New(s, time.Now)) })
}

// show prints a command's result: document under --json, and otherwise what text prints.
func show[Document any](a *app, document Document, text func(*render.Printer)) error {
	if a.json {
		return render.JSON(a.Stdout, document)
	}
	out := render.NewPrinter(a.Stdout, a.lang)
	text(out)
	return out.Err()
}

// notes prints on stderr, for warnings, questions and progress.
func (a *app) notes() *render.Printer { return render.NewPrinter(a.Stderr, a.lang) }

var errDeclined = selection.Refusef(
	"nothing was changed: answer y, or add --yes to go on without being asked",
	"未做任何更改：请回答 y，或加上 --yes 以跳过确认")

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

// working runs work, with a spinner on a terminal once it has taken a second.
func working[Result any](a *app, doing selection.Text, work func() (Result, error)) (Result, error) {
	if !a.onTerminal() {
		return work()
	}
	shown := make(chan *progressbar.ProgressBar, 1)
	timer := time.AfterFunc(time.Second, func() {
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

// newGroupCommand returns a command that only holds others.
func newGroupCommand(use, short, group string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, GroupID: group, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return errors.Join(cmd.Help(), usageErrorf("%s needs one of its commands", cmd.Name()))
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}
