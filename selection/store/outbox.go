package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// OutboxMessage names the teachers whose seats one transaction changed.
type OutboxMessage struct {
	ID       int64
	Teachers []selection.TeacherID
}

// Outbox lists the oldest unhandled messages. There is no cursor: IDs are not
// in commit order, so one would pass over a transaction that commits late.
func (tx *Tx) Outbox(limit int) ([]OutboxMessage, error) {
	return collect(tx, func(rows *sql.Rows, m *OutboxMessage) error {
		var teachers []byte
		err := rows.Scan(&m.ID, &teachers)
		// An unreadable message must not block the rest; the next full recount covers it.
		m.Teachers, _ = listOf[selection.TeacherID](teachers)
		return err
	}, "SELECT id, teacher_ids FROM outbox ORDER BY id LIMIT ?", limit)
}

// OutboxBacklog counts the unhandled messages and dates the oldest.
func (tx *Tx) OutboxBacklog() (messages int, oldest time.Time, err error) {
	var at int64
	err = tx.queryRow("SELECT COUNT(*), COALESCE(MIN(at), 0) FROM outbox").Scan(&messages, &at)
	return messages, timeOf(at), err
}

// PruneOutbox deletes handled messages.
func (s *Store) PruneOutbox(ctx context.Context, handled []OutboxMessage) error {
	for some := range slices.Chunk(handled, keysPerRead) {
		ids := make([]any, len(some))
		for i, m := range some {
			ids[i] = m.ID
		}
		if _, err := s.on(ctx, s.updates).exec("DELETE FROM outbox WHERE id IN ("+placeholders(len(ids))+")", ids...); err != nil {
			return err
		}
	}
	return nil
}
