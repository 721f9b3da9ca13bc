// Package query holds the read models: what the API, the pages and the commands
// show of a cohort. It writes nothing and takes no lock. Who may see what is
// decided by the rules in package selection.
package query

import (
	"time"

	"github.com/duoselect/duoselect/selection/store"
)

// Reader answers questions about one cohort, each from one consistent snapshot.
type Reader struct {
	store *store.Store
	now   func() time.Time
}

// New returns a reader of the cohort in s.
func New(s *store.Store, now func() time.Time) *Reader { return &Reader{store: s, now: now} }
