package office

import (
	"context"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// EmptyCohort is a cohort whose rosters are still to come.
type EmptyCohort struct {
	Kind        selection.Kind
	Zone, Title string
}

// Validate refuses what CreateEmptyCohort would, before a database is made for it.
func (c EmptyCohort) Validate() error {
	if _, err := checkTitle(c.Title); err != nil {
		return err
	}
	_, err := query.NewClock(time.Time{}, query.ZoneName(c.Zone))
	return err
}

// CreateEmptyCohort makes the cohort, and returns the only copy of the office's first code.
func (o *Office) CreateEmptyCohort(ctx context.Context, c EmptyCohort) (code string, err error) {
	if err := c.Validate(); err != nil {
		return "", err
	}
	code, credential := auth.NewCode()
	return code, o.store.CreateCohort(ctx, c.Kind, false, func(tx *store.Tx) error {
		if err := tx.SetZone(query.ZoneName(c.Zone)); err != nil {
			return err
		}
		if err := tx.SetTitle(strings.TrimSpace(c.Title)); err != nil {
			return err
		}
		if err := tx.SaveAccounts([]store.Account{{Actor: selection.Office, Credential: credential}}); err != nil {
			return err
		}
		return tx.PutOnRecord(o.command(selection.CreateCohort))
	})
}

func checkTitle(typed string) (string, error) {
	title := strings.TrimSpace(typed)
	if !selection.ValidName(title) && title != "" {
		return "", selection.Refusef("a title is one line of at most %d characters", selection.MaxNameLength)
	}
	return title, nil
}

// SetTitle changes what heads the cohort's pages. An empty title is the default.
type SetTitle struct{ Title string }

func (step SetTitle) plan(d *draft) error {
	title, err := checkTitle(step.Title)
	if err != nil {
		return err
	}
	d.Question = selection.Textf("Change the title to %q?", title)
	d.Done = selection.Textf("The title is now %q.", title)
	d.note(selection.SetTitle).Facts.Value = &selection.Change[string]{From: d.snap.Cohort.Title, To: title}
	d.writes = append(d.writes, func(tx *store.Tx) error { return tx.SetTitle(title) })
	return nil
}

// SetPublicNotice opens the published results to anyone who has the address, or closes them.
type SetPublicNotice struct{ On bool }

func (step SetPublicNotice) plan(d *draft) error {
	action := selection.CloseNotice
	d.Question = selection.Textf("Turn the public notice off?")
	d.Done = selection.Textf("The public notice is off.")
	if step.On {
		action = selection.OpenNotice
		d.Question = selection.Textf("Turn the public notice on?")
		d.Done = selection.Textf("The public notice is on, and the sign-in page links to it.")
		d.detail("Anyone who can reach this site can read the published results without signing in: names, majors, advisors and masked student numbers.")
	}
	if step.On != d.snap.Cohort.PublicNotice {
		d.note(action)
		d.writes = append(d.writes, func(tx *store.Tx) error { return tx.SetPublicNotice(step.On) })
	}
	return nil
}

// SwitchStrategy tells every server of the cohort to use a strategy.
func (o *Office) SwitchStrategy(ctx context.Context, to selection.Strategy) error {
	return o.store.UpdateShared(ctx, func(tx *store.Tx) error {
		from, err := tx.SetStrategy(to)
		if err != nil {
			return err
		}
		note := o.command(selection.SwitchStrategy)
		note.Facts.Value = &selection.Change[string]{From: string(from), To: string(to)}
		return tx.PutOnRecord(note)
	})
}
