package server

import (
	"context"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/site"
	"github.com/duoselect/duoselect/selection/store"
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
	}
	if round.Mode == selection.Ranked {
		round.MaxChoices = cohort.Round.MaxChoices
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
	me := api.Me{Role: c.Actor.Role, ID: c.Actor.ID}
	record, err := h.describe(deadline, &me)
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
	if me.Role == selection.RoleStudent {
		shown := record.ShownToStudent(c.view.Cohort.Round, time.Now())
		me.Major, me.State, me.Teacher, me.Version, me.Choices = shown.Major, shown.State, shown.Teacher, shown.Version, shown.Choices
	}
	writeJSON(ctx, &me)
}

// describe fills in a name and a teacher's seats, and returns a student's record.
func (h *Handler) describe(ctx context.Context, me *api.Me) (record selection.Record, err error) {
	switch me.Role {
	case selection.RoleStudent:
		record, me.Name, err = h.Store.NamedRecord(ctx, selection.StudentID(me.ID))
	case selection.RoleTeacher:
		var t selection.Teacher
		t, _, err = h.Store.Teacher(ctx, selection.TeacherID(me.ID))
		me.Name, me.Teacher, me.Version, me.Capacity, me.Remain = t.Name, t.ID, t.Version, &t.Capacity, &t.Remain
	default:
	}
	return record, err
}

// pageRequest asks for some of a teacher's students.
type pageRequest struct {
	teacher   selection.TeacherID
	confirmed bool
	after     selection.StudentID
	size      int
}

func readPageRequest(args *fasthttp.Args, teacher selection.TeacherID) (pageRequest, error) {
	state := string(args.Peek("state"))
	page := pageRequest{teacher, state == "confirmed", selection.StudentID(args.Peek("after")), defaultPageSize}
	if args.Has("limit") {
		page.size = args.GetUintOrZero("limit")
	}
	switch {
	case state != "" && state != "waiting" && !page.confirmed:
		return page, selection.Refusef("state must be waiting or confirmed")
	case page.size < 1 || page.size > maxPageSize:
		return page, selection.Refusef("limit must be from 1 to %d", maxPageSize)
	case page.after != "" && !selection.ValidID(page.after):
		return page, selection.Refusef("after must be a student's ID")
	}
	return page, nil
}

func (h *Handler) applicants(ctx *fasthttp.RequestCtx) {
	c, ok := h.require(ctx, selection.RoleTeacher, site.Exact)
	if !ok {
		return
	}
	page := api.Applicants{Applicants: []api.Applicant{}}
	request, err := readPageRequest(ctx.QueryArgs(), selection.TeacherID(c.Actor.ID))
	if err == nil {
		deadline, cancel := queryContext()
		defer cancel()
		err = h.Store.View(deadline, func(tx *store.Tx) error { return request.fill(tx, &page) })
	}
	if err != nil {
		h.fail(ctx, err)
		return
	}
	writeJSON(ctx, &page)
}

func (r pageRequest) fill(tx *store.Tx, page *api.Applicants) (err error) {
	state, shown := tx.Cohort.Round.AwaitsAnswer(time.Now())
	if r.confirmed {
		state = selection.Confirmed
	} else if !shown {
		return nil
	}
	if page.Total, err = tx.CountApplicants(r.teacher, state); err != nil {
		return err
	}
	applicants, err := tx.Applicants(r.teacher, state, r.after, r.size+1)
	if len(applicants) > r.size {
		applicants = applicants[:r.size]
		page.Next = applicants[r.size-1].Record.Student
	}
	for _, a := range applicants {
		page.Applicants = append(page.Applicants, api.Applicant{
			ID: a.Record.Student, Name: a.Student.Name, Major: a.Student.Major, Grade: a.Student.Grade,
			Rank: a.Record.Rank(r.teacher), State: a.Record.State, Version: a.Record.Version,
		})
	}
	return err
}
