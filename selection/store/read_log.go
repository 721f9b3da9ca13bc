package store

import (
	"database/sql"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// LogEntries lists the office's steps and the repairs that someone ran, newest first, after skipping some.
// They have no token, and so are found through its index, however many selections there are.
func (snap *Snapshot) LogEntries(skip, limit int) ([]selection.Entry, error) {
	folded := keysOf(selection.FoldedActions())
	// Ordered by id alone, SQLite and MySQL would walk the whole journal backwards.
	query := selectEntries + "token IS NULL AND (actor = 'office' AND action NOT IN (" + placeholders(len(folded)) + `)
		OR actor = 'repair' AND actor_id <> 'repair') ORDER BY id + 0 DESC LIMIT ? OFFSET ?`
	return collect(snap, scanEntry, query, append(folded, limit, skip)...)
}

// Sweep identifies the rows that one step of the office wrote for the students whom it moved.
type Sweep struct {
	Action selection.Action
	At     time.Time
}

// SweepSizes counts the rows of every sweep with one of the actions.
func (snap *Snapshot) SweepSizes(actions []selection.Action) (map[Sweep]int, error) {
	sizes := map[Sweep]int{}
	return sizes, snap.eachIn("SELECT action, at, COUNT(*) FROM journal WHERE token IS NULL AND actor = 'office' AND action IN",
		keysOf(actions), "GROUP BY action, at", func(rows *sql.Rows) error {
			var action selection.Action
			var at int64
			var size int
			err := rows.Scan(&action, &at, &size)
			sizes[Sweep{action, timeOf(at)}] = size
			return err
		})
}
