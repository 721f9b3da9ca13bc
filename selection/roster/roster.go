// Package roster brings people and their lists into a cohort from the office's
// files, issues their access codes, and writes the results out. An import has a
// preview, which reads a snapshot, and an apply, which plans again under the
// cohort's lock.
package roster

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Registrar imports into one cohort and exports from it.
type Registrar struct {
	store *store.Store
	now   func() time.Time
	actor selection.Actor
}

// NewRegistrar returns a registrar whose changes are journalled as the actor's.
func NewRegistrar(s *store.Store, now func() time.Time, actor selection.Actor) *Registrar {
	return &Registrar{store: s, now: now, actor: actor}
}

// command begins a command of the registrar's actor.
func (r *Registrar) command(action selection.Action) *selection.Command {
	return &selection.Command{Action: action, Actor: r.actor, At: r.now()}
}
