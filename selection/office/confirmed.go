package office

import (
	"context"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

var errConfirmation = selection.Refusef("the page sent no valid confirmation: reload it")

// Confirmed names the one step that is taken under the returned context, so that WasMade can tell of it.
func Confirmed(ctx context.Context, id string) (context.Context, error) {
	if !selection.ValidID(id) {
		return ctx, errConfirmation
	}
	return store.WithConfirmation(ctx, id), nil
}

// WasMade reports whether the step confirmed as id was made. If not, it never will be.
func (o *Office) WasMade(ctx context.Context, id string) (bool, error) {
	if !selection.ValidID(id) {
		return false, errConfirmation
	}
	return o.store.SettleConfirmation(ctx, id)
}
