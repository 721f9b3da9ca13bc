package web

import (
	"context"
	"log/slog"
	"testing"

	"github.com/duoselect/duoselect/selection"
)

// These run in goroutines of their own, which the server's recovery does not reach.
func TestAPanicBehindTheOverviewIsAFailure(t *testing.T) {
	withoutOffice := &pages{Config: Config{
		Log:   slog.New(slog.DiscardHandler),
		Audit: func(context.Context) ([]selection.Text, error) { panic("a bug") },
	}}
	if got := withoutOffice.audit(); !got.Failed {
		t.Errorf("the audit gave %+v", got)
	}
	if got := withoutOffice.count(selection.Cohort{}); got.err == nil {
		t.Errorf("the count gave %+v", got)
	}
}
