// Package query holds the read models: what the API, the pages and the commands
// show of a cohort. It writes nothing and takes no lock. Who may see what is
// decided by the rules in package selection.
package query

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/cache"
	"github.com/duoselect/duoselect/selection/store"
)

// ErrNoCohort is in the error of a read that found no cohort in the database.
var ErrNoCohort = store.ErrNoCohort

// Reader answers questions about one cohort, each from one consistent snapshot.
type Reader struct {
	store     *store.Store
	now       func() time.Time
	directory *cache.Cache[directory]
}

// New returns a reader of the cohort in s. A server keeps one, since it has a cache.
func New(s *store.Store, now func() time.Time) *Reader {
	r := &Reader{store: s, now: now}
	r.directory = cache.New(directoryTimeout, r.loadDirectory)
	return r
}

// view runs read on one snapshot, and returns the cohort as that saw it.
func (r *Reader) view(ctx context.Context, read func(*store.Snapshot) error) (cohort selection.Cohort, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) error {
		cohort = snap.Cohort
		return read(snap)
	})
	return cohort, err
}
