// Package office holds the faculty office's steps and exceptions, written once for
// commands and pages. A step that cannot be undone has a preview, which reads a
// snapshot, and an apply, which plans again under the cohort's lock.
package office

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

// Office acts on one cohort.
type Office struct {
	store *store.Store
	now   func() time.Time
	audit Audit
	actor selection.Actor
}

// New returns the office of the cohort in s. It cannot publish without WithAudit.
func New(s *store.Store, now func() time.Time) *Office {
	return &Office{store: s, now: now, actor: selection.Office}
}

// As returns an office whose steps the journal records as the actor's.
func (o *Office) As(actor selection.Actor) *Office {
	acting := *o
	acting.actor = actor
	return &acting
}

// Registrar is the office's imports, exports and access codes.
func (o *Office) Registrar() *roster.Registrar {
	return roster.NewRegistrar(o.store, o.now, o.actor)
}

// command begins a command of the office about some students.
func (o *Office) command(action selection.Action, students ...selection.StudentID) *selection.Command {
	return &selection.Command{Action: action, Actor: o.actor, At: o.now(), Students: students}
}
