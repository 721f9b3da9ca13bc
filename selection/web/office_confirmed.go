package web

import (
	"strconv"

	"github.com/duoselect/duoselect/selection/office"
)

// headerMade says whether a confirmed step was made, to a page that did not hear.
const headerMade = "X-Made"

// withConfirmation serves a request under the name that the page gave to its confirmation, if it has one.
func withConfirmation(serve func(*visit) error) func(*visit) error {
	return func(v *visit) (err error) {
		if id := v.field("confirmation"); id != "" && v.request.IsPost() {
			if v.ctx, err = office.Confirmed(v.ctx, id); err != nil {
				return err
			}
		}
		return serve(v)
	}
}

func (v *visit) settleStep() error {
	made, err := v.Office.WasMade(v.ctx, v.field("id"))
	if err == nil {
		v.request.Response.Header.Set(headerMade, strconv.FormatBool(made))
	}
	return err
}
