package store

import (
	"context"

	"github.com/duoselect/duoselect/selection"
)

var errSettled = selection.Refusef("this confirmation was used already, or came too late, and nothing more was done: reload the page")

type confirmationKey struct{}

// WithConfirmation marks the one update under ctx as the step that a page confirmed as id.
// Its transaction then puts on record that the step was made.
func WithConfirmation(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, confirmationKey{}, id)
}

// confirmed wraps change so that it runs at most once for the confirmation in ctx, if there is one.
func confirmed(ctx context.Context, change func(*Tx) error) func(*Tx) error {
	id, ok := ctx.Value(confirmationKey{}).(string)
	if !ok {
		return change
	}
	return func(tx *Tx) error {
		switch _, settled, err := tx.confirmation(id); {
		case err != nil:
			return err
		case settled:
			return errSettled
		}
		if err := change(tx); err != nil {
			return err
		}
		return tx.settle(id, !tx.Refused)
	}
}

// SettleConfirmation reports whether a confirmed step was made. It waits for one that is
// under way, and shuts out one that has not begun, so its answer is final.
func (s *Store) SettleConfirmation(ctx context.Context, id string) (made bool, err error) {
	err = s.Update(ctx, func(tx *Tx) (err error) {
		var settled bool
		if made, settled, err = tx.confirmation(id); err != nil || settled {
			return err
		}
		return tx.settle(id, false)
	})
	return made, err
}

func (tx *Tx) confirmation(id string) (made, settled bool, err error) {
	return first(column[bool](tx.Snapshot, "SELECT made FROM confirmed_step WHERE id = ?", id))
}

func (tx *Tx) settle(id string, made bool) error {
	_, err := tx.exec("INSERT INTO confirmed_step (id, made) VALUES (?, ?)", id, made)
	return err
}
