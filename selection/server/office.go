package server

import (
	"context"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/site"
)

const officeTimeout = 2 * time.Minute

func (h *Handler) audit(ctx *fasthttp.RequestCtx) {
	if _, ok := h.require(ctx, selection.RoleOffice, site.Exact); !ok {
		return
	}
	deadline, cancel := context.WithTimeout(context.Background(), officeTimeout)
	defer cancel()
	audit, err := h.Audit(deadline)
	if err != nil {
		h.fail(ctx, err)
		return
	}
	writeJSON(ctx, &audit)
}

func (h *Handler) reset(ctx *fasthttp.RequestCtx) {
	c, ok := h.require(ctx, selection.RoleOffice, site.Exact)
	if !ok {
		return
	}
	if !c.view.Cohort.IsRehearsal() {
		h.refuseWith(ctx, selection.Forbidden, selection.Textf("This cohort is live; only a rehearsal can be emptied."))
		return
	}
	if err := h.emptyRehearsal(ctx, c.Actor); err != nil {
		h.fail(ctx, err)
		return
	}
	h.round(ctx)
}

func (h *Handler) emptyRehearsal(ctx *fasthttp.RequestCtx, by selection.Actor) error {
	var request api.Reset
	if err := readJSON(ctx, &request); err != nil {
		return err
	}
	opens, opensErr := parseTime(request.Opens, ctx.Time())
	closes, closesErr := parseTime(request.Closes, ctx.Time())
	if opensErr != nil || closesErr != nil {
		return selection.Refusef("opens and closes must each be an RFC 3339 time or \"now\"")
	}
	deadline, cancel := context.WithTimeout(context.Background(), officeTimeout)
	defer cancel()
	round := selection.Round{Mode: request.Mode, Opens: opens, Closes: closes, MaxChoices: request.MaxChoices}
	return h.Office.As(by).ResetRehearsal(deadline, round, request.By)
}

func parseTime(text string, now time.Time) (time.Time, error) {
	if text == "now" {
		return now, nil
	}
	return time.Parse(time.RFC3339, text)
}
