package cli

import (
	"context"
	"errors"
	"os"
	"os/user"
	"strconv"
	"time"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// app is what every command shares: the process and the global flags.
type app struct {
	Process
	db, redis string
	json      bool
	lang      selection.Lang
	langGiven bool // by flag or environment, rather than by the locale
	// helpLang and firstWord are known even if the command line cannot be parsed.
	helpLang  selection.Lang
	firstWord string
	began     time.Time
	started   bool // the command line was understood
	onlyReads bool // so it never upgrades the database
}

// readOnly marks the command as one that changes nothing. --dry-run does so by itself.
func (a *app) readOnly() *app {
	a.onlyReads = true
	return a
}

// withStore runs use on the cohort in --db.
func (a *app) withStore(ctx context.Context, use func(*store.Store) error) error {
	open := store.Open
	if a.onlyReads {
		open = store.OpenToRead
	}
	s, err := open(ctx, a.db)
	if err != nil {
		return err
	}
	a.noteUpgrade(s)
	err = use(s)
	if closeErr := s.Close(); err == nil {
		return closeErr
	}
	return err
}

// newOffice is the office of commands and pages.
func newOffice(s *store.Store) *office.Office {
	return office.New(s, time.Now).WithAudit(audit.RequireClean)
}

// actor is who the journal names for what a command does: the operating system's user.
func (a *app) actor() selection.Actor {
	name := strconv.Itoa(os.Getuid()) // a container may have no name for it
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	// Admins share a service's user through sudo, which says who they are.
	if caller := a.Getenv("SUDO_USER"); selection.ValidID(caller) && caller != name {
		name += " (sudo " + caller + ")"
	}
	return selection.SystemUser(name)
}

// withOffice runs use on the office of the cohort in --db.
func (a *app) withOffice(ctx context.Context, use func(*office.Office) error) error {
	return a.withStore(ctx, func(s *store.Store) error { return use(newOffice(s).As(a.actor())) })
}

// withReader runs use on the read models of the cohort in --db.
func (a *app) withReader(ctx context.Context, use func(*query.Reader) error) error {
	return a.readOnly().withStore(ctx, func(s *store.Store) error { return use(query.New(s, time.Now)) })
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

// withNewOffice is withOffice for the commands that may create the database.
func (a *app) withNewOffice(ctx context.Context, use func(*office.Office) error) error {
	s, err := store.Create(ctx, a.db)
	if err != nil {
		return err
	}
	a.noteUpgrade(s)
	return errors.Join(use(newOffice(s).As(a.actor())), s.Close())
}

func (a *app) inLang(texts []selection.Text) []string {
	worded := make([]string, len(texts))
	for i, text := range texts {
		worded[i] = text.In(a.lang)
	}
	return worded
}
