package query

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/duoselect/duoselect/selection"
)

// Stamp identifies what a preview showed. An apply that is given one is refused
// unless it would do the same, which also stops the second half of a double click.
type Stamp string

// ErrChanged refuses an apply whose preview is out of date.
var ErrChanged = selection.Refusef(
	"the data has changed since the preview, and nothing was done: look at the preview again")

// StampOf stamps a plan, which must encode to the same JSON for the same data. The plan
// must hold whatever of the rosters it depends on: their version rises with every code that is mailed.
func StampOf[Plan any](cohort selection.Cohort, plan Plan) (Stamp, error) {
	cohort.RosterVersion = 0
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

// Check refuses unless now is what was previewed. An empty stamp had no preview.
func (previewed Stamp) Check(now Stamp) error {
	if previewed != "" && previewed != now {
		return ErrChanged
	}
	return nil
}
