package server

import (
	"context"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/office"
)

const officeTimeout = 2 * time.Minute

func (s *Server) audit(ctx *fasthttp.RequestCtx) {
	if _, ok := s.require(ctx, selection.RoleOffice, exact); !ok {
		return
	}
	deadline, cancel := context.WithTimeout(context.Background(), officeTimeout)
	defer cancel()
	audit, err := s.Audit(deadline)
	if err != nil {
		s.fail(ctx, err)
		return
	}
	writeJSON(ctx, &audit)
}

func (s *Server) reset(ctx *fasthttp.RequestCtx) {
	c, ok := s.require(ctx, selection.RoleOffice, exact)
	if !ok {
		return
	}
	if !c.view.Cohort.IsRehearsal() {
		s.refuseWith(ctx, selection.Forbidden, selection.Textf("This cohort is live; only a rehearsal can be emptied."))
		return
	}
	if err := s.emptyRehearsal(ctx); err != nil {
		s.fail(ctx, err)
		return
	}
	s.round(ctx)
}

func (s *Server) emptyRehearsal(ctx *fasthttp.RequestCtx) error {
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
	return office.New(s.Store, time.Now).ResetRehearsal(deadline, request.Mode, opens, closes, request.MaxChoices)
}

func parseTime(text string, now time.Time) (time.Time, error) {
	if text == "now" {
		return now, nil
	}
	return time.Parse(time.RFC3339, text)
}
