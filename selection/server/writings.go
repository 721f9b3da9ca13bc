package server

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/site"
)

// What people write is no decision: it takes no token, and sending it twice leaves the same.

const writingTimeout = 8 * time.Second

var errNotShown = errors.New("not found, or not for this caller")

// reading makes the handler of a GET. An empty role is anyone who is signed in.
func reading[Answer any](h *Handler, role selection.Role, read func(context.Context, *fasthttp.Args, selection.Actor) (Answer, error)) fasthttp.RequestHandler {
	return answering(h, role, func(ctx context.Context, request *fasthttp.RequestCtx, caller selection.Actor) (Answer, error) {
		return read(ctx, request.QueryArgs(), caller)
	})
}

// writing makes the handler of a POST.
func writing[Body, Answer any](h *Handler, role selection.Role, write func(context.Context, Body, selection.Actor) (Answer, error)) fasthttp.RequestHandler {
	return answering(h, role, func(ctx context.Context, request *fasthttp.RequestCtx, caller selection.Actor) (answer Answer, err error) {
		var body Body
		if err := readJSON(request, &body); err != nil {
			return answer, err
		}
		return write(ctx, body, caller)
	})
}

func answering[Answer any](h *Handler, role selection.Role, serve func(context.Context, *fasthttp.RequestCtx, selection.Actor) (Answer, error)) fasthttp.RequestHandler {
	return func(request *fasthttp.RequestCtx) {
		c, ok := h.require(request, role, site.Exact)
		if !ok {
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), writingTimeout)
		defer cancel()
		switch answer, err := serve(ctx, request, c.Actor); {
		case errors.Is(err, errNotShown):
			h.refuseWith(request, selection.NotFound, selection.Textf("There is nobody with this ID for you to see."))
		case err != nil:
			h.fail(request, err)
		default:
			writeJSON(request, &answer)
		}
	}
}

// subject is whom a GET is about: the one in its argument or else, if they have the role, the caller.
func subject(args *fasthttp.Args, role selection.Role, caller selection.Actor) (string, error) {
	key, own := string(role)+"_id", ""
	if caller.Role == role {
		own = caller.ID
	}
	id := cmp.Or(string(args.Peek(key)), own)
	if !selection.ValidID(id) {
		return "", selection.Refusef("%s must be an ID", key)
	}
	return id, nil
}

func (h *Handler) profile(ctx context.Context, args *fasthttp.Args, caller selection.Actor) (api.Profile, error) {
	id, err := subject(args, selection.RoleTeacher, caller)
	if err != nil {
		return api.Profile{}, err
	}
	profile, found, err := h.Query.Profile(ctx, selection.TeacherID(id))
	if err == nil && !found {
		err = errNotShown
	}
	return profile, err
}

func (h *Handler) saveProfile(ctx context.Context, edit api.ProfileEdit, caller selection.Actor) (api.Profile, error) {
	if edit == (api.ProfileEdit{}) {
		return api.Profile{}, selection.Refusef("give areas, introduction or link")
	}
	if err := h.SaveProfile(ctx, selection.TeacherID(caller.ID), edit); err != nil {
		return api.Profile{}, err
	}
	return h.profile(ctx, new(fasthttp.Args), caller)
}

func (h *Handler) statement(ctx context.Context, args *fasthttp.Args, caller selection.Actor) (api.Statement, error) {
	id, err := subject(args, selection.RoleStudent, caller)
	if err != nil {
		return api.Statement{}, err
	}
	statement, shown, err := h.Query.StatementFor(ctx, caller, selection.StudentID(id))
	if err == nil && !shown {
		err = errNotShown
	}
	return statement, err
}

func (h *Handler) saveStatement(ctx context.Context, edit api.StatementEdit, caller selection.Actor) (api.Statement, error) {
	if edit.Statement == nil {
		return api.Statement{}, selection.Refusef("give statement; an empty one deletes it")
	}
	if err := h.SaveStatement(ctx, selection.StudentID(caller.ID), *edit.Statement); err != nil {
		return api.Statement{}, err
	}
	return h.statement(ctx, new(fasthttp.Args), caller)
}
