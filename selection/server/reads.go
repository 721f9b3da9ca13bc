package server

import (
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/site"
)

const (
	defaultPageSize = 50
	maxPageSize     = selection.MaxStudentsPerDecision
)

func (h *Handler) round(ctx *fasthttp.RequestCtx) {
	v, err := h.View(site.Exact)
	if err != nil {
		h.fail(ctx, err)
		return
	}
	cohort, now := v.Cohort, time.Now().UTC()
	round := api.Round{
		Name: cohort.Round.Name, Mode: cohort.Round.Mode, Phase: cohort.Round.Phase(now),
		Zone: cohort.Zone, Now: now, Rehearsal: cohort.IsRehearsal(),
	}
	if round.Phase != selection.PhaseNone {
		round.Opens, round.Closes = &cohort.Round.Opens, &cohort.Round.Closes
		round.By, round.HideGrades = cohort.Round.By(), cohort.Round.HideGrades
	}
	if round.Mode == selection.Ranked {
		round.MaxChoices, round.MinChoices, round.MaxPerTeacher = cohort.Round.MaxChoices, cohort.Round.MinChoices, cohort.Round.MaxPerTeacher
	}
	if round.Mode == selection.Ranked && round.Phase == selection.PhaseClosed {
		round.Pass, round.PassSince = cohort.Round.Pass(), new(cohort.Round.PassSince())
	}
	writeJSON(ctx, &round)
}

func (h *Handler) me(ctx *fasthttp.RequestCtx) {
	c, ok := h.require(ctx, "", site.AnyAge)
	if !ok {
		return
	}
	deadline, cancel := queryContext()
	defer cancel()
	me, err := h.Query.Me(deadline, c.Actor)
	if err != nil {
		h.fail(ctx, err)
		return
	}
	// The view is read after the record, so that it knows of any round that seals it.
	c, code := h.authenticate(ctx, site.Exact)
	if code != selection.OK {
		h.refuse(ctx, code)
		return
	}
	shown := me.Shown(c.view.Cohort.Round, time.Now())
	setNextToken(ctx, c.view, c.Actor)
	writeJSON(ctx, &shown)
}

func readPageRequest(args *fasthttp.Args, teacher selection.TeacherID) (query.PageRequest, error) {
	state := string(args.Peek("state"))
	page := query.PageRequest{Teacher: teacher, Accepted: state == "confirmed", After: selection.StudentID(args.Peek("after")), Size: defaultPageSize}
	if args.Has("limit") {
		page.Size = args.GetUintOrZero("limit")
	}
	switch {
	case state != "" && state != "waiting" && !page.Accepted:
		return page, selection.Refusef("state must be waiting or confirmed")
	case page.Size < 1 || page.Size > maxPageSize:
		return page, selection.Refusef("limit must be from 1 to %d", maxPageSize)
	case page.After != "" && !selection.ValidID(page.After):
		return page, selection.Refusef("after must be a student's ID")
	}
	return page, nil
}

func (h *Handler) applicants(ctx *fasthttp.RequestCtx) {
	c, ok := h.require(ctx, selection.RoleTeacher, site.Exact)
	if !ok {
		return
	}
	request, err := readPageRequest(ctx.QueryArgs(), selection.TeacherID(c.Actor.ID))
	if err != nil {
		h.fail(ctx, err)
		return
	}
	deadline, cancel := queryContext()
	defer cancel()
	page, err := h.Query.Applicants(deadline, request)
	if err != nil {
		h.fail(ctx, err)
		return
	}
	answer := api.Applicants{Applicants: make([]api.Applicant, len(page.Applicants)), Total: page.Total, Next: page.Next}
	for i, a := range page.Applicants {
		answer.Applicants[i] = api.Applicant{
			ID: a.Record.Student, Name: a.Student.Name, Major: a.Student.Major, Grade: a.Student.Grade,
			Type: a.Student.Type, Topic: a.Record.Topic,
			Rank: a.Record.Rank(a.Record.Choice()), State: a.Record.State, Version: a.Record.Version,
		}
	}
	writeJSON(ctx, &answer)
}
