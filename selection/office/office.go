// Package office holds the faculty office's use cases, written once for
// commands and pages. A step that cannot be undone has a preview, which reads a
// snapshot, and an apply, which plans again under the cohort's lock.
package office

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Office acts on one cohort.
type Office struct {
	store *store.Store
	now   func() time.Time
	audit Audit
}

// New returns the office of the cohort in s. It cannot publish without WithAudit.
func New(s *store.Store, now func() time.Time) *Office { return &Office{store: s, now: now} }

// Stamp identifies what a preview showed. An apply that is given one is refused
// unless it would do the same, which also stops the second half of a double click.
type Stamp string

// ErrChanged refuses an apply whose preview is out of date.
var ErrChanged = selection.Refusef(
	"the data has changed since the preview, and nothing was done: look at the preview again")

// stampOf stamps a plan, which must encode to the same JSON for the same data.
func stampOf[Plan any](cohort selection.Cohort, plan Plan) (Stamp, error) {
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode(struct {
		Cohort selection.Cohort
		Plan   Plan
	}{cohort, plan})
	if err != nil {
		return "", fmt.Errorf("stamp a preview: %w", err)
	}
	return Stamp(hex.EncodeToString(hash.Sum(nil)[:16])), nil
}

// check refuses unless now is what was previewed. An empty stamp had no preview.
func (previewed Stamp) check(now Stamp) error {
	if previewed != "" && previewed != now {
		return ErrChanged
	}
	return nil
}

// command begins a command of the office about some students.
func (o *Office) command(action selection.Action, students ...selection.StudentID) *selection.Command {
	return &selection.Command{Action: action, Actor: selection.Office, At: o.now(), Students: students}
}
