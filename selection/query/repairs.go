package query

import (
	"context"

	"github.com/duoselect/duoselect/selection/store"
)

// mostRepairs bounds what the overview searches and downloads. Each person's history has all of theirs.
const mostRepairs = 5000

// Repairs words what repairs did, the watcher's too, newest first.
func (r *Reader) Repairs(ctx context.Context) (events []Event, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) error {
		entries, err := snap.LatestRepairs(mostRepairs)
		if err == nil {
			events, err = r.narrated(snap, entries)
		}
		return err
	})
	return events, err
}
