package site

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/panics"
	"github.com/duoselect/duoselect/selection/internal/wait"
	"github.com/duoselect/duoselect/selection/notify"
)

const reopenEvery = 2 * time.Second

// The topic of the alert. The site's own probe uses it once the database is open.
const topicDatabase notify.Topic = "database"

// Opener keeps trying to open a cohort, so that a server can start with its others.
type Opener struct {
	// Open leaves nothing open if it fails.
	Open   func(context.Context) error
	Alerts *notify.Notifier
	Lang   selection.Lang
	// Tried is called after each attempt.
	Tried func()
}

// Run returns true once Open has succeeded, or false if ctx ends first.
func (o Opener) Run(ctx context.Context) bool {
	for {
		err := panics.Catch(func() error { return o.Open(ctx) })
		o.Tried()
		if err == nil {
			o.Alerts.Resolve(topicDatabase, selection.Textf("The cohort is now served").In(o.Lang))
			return true
		}
		if ctx.Err() == nil {
			title := selection.Textf("The cohort cannot be opened; the server keeps trying, and serves the others")
			o.Alerts.Raise(topicDatabase, title.In(o.Lang), selection.Explain(err, o.Lang))
		}
		if !wait.For(ctx, reopenEvery) {
			return false
		}
	}
}
