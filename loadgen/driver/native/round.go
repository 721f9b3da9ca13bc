package native

import (
	"context"
	"fmt"
	"net/http"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

// Every decision names the round that this driver opened. Once someone else has reset
// the rehearsal they are all refused as stale, and so cannot spoil that person's storm.

// roundReplaced reports whether someone else has begun a round since this driver did.
// An earlier round is not theirs: the service has lost this one, and the checker must see that.
func (d *Driver) roundReplaced(ctx context.Context) (bool, error) {
	if d.round == "" {
		return false, nil
	}
	round, err := asOffice[api.Round](ctx, d, request{method: http.MethodGet, route: "round"})
	if err != nil {
		return false, selection.Refusef("read the round: %w", err)
	}
	number, ofRehearsal := rehearsalNumber(round.Name)
	own, _ := rehearsalNumber(d.round)
	return round.Name != "" && round.Name != d.round && (!ofRehearsal || number > own), nil
}

func rehearsalNumber(name string) (number int, ok bool) {
	_, err := fmt.Sscanf(name, "rehearsal-%d", &number)
	return number, err == nil
}

// requireOwnRound fails if someone else has reset the rehearsal.
func (d *Driver) requireOwnRound(ctx context.Context) error {
	replaced, err := d.roundReplaced(ctx)
	if replaced {
		return selection.Refusef(history.ResetByAnother)
	}
	return err
}
