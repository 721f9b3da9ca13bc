package store

import (
	"context"
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// TakeOutbox deletes up to limit of the oldest messages, and returns the
// teachers that each named. It keeps no cursor: IDs are not in commit order,
// so one would pass over a transaction that commits late.
func (s *Store) TakeOutbox(ctx context.Context, limit int) ([][]selection.TeacherID, error) {
	var ids []any
	messages, err := collect(s.reader(ctx), func(rows *sql.Rows, teachers *[]selection.TeacherID) error {
		var id int64
		var list []byte
		err := rows.Scan(&id, &list)
		ids = append(ids, id)
		// An unreadable message must not block the rest; the next full recount covers it.
		*teachers, _ = listOf[selection.TeacherID](list)
		return err
	}, "SELECT id, teacher_ids FROM outbox ORDER BY id LIMIT ?", limit)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	_, err = s.on(ctx, s.updates).exec("DELETE FROM outbox WHERE id IN ("+placeholders(len(ids))+")", ids...)
	return messages, s.explainReadOnly(ctx, err)
}
