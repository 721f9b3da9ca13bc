package server

import (
	"bytes"
	"context"
	"log/slog"
	"strconv"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/engine"
)

// deciders says who may call the route of each action.
var deciders = map[selection.Action]selection.Role{
	selection.Select: selection.RoleStudent, selection.Withdraw: selection.RoleStudent,
	selection.Switch: selection.RoleStudent, selection.Choose: selection.RoleStudent,
	selection.Confirm: selection.RoleTeacher, selection.Reject: selection.RoleTeacher,
}

// verdict is an answer, with the reason where its code alone does not tell.
type verdict struct {
	engine.Answer
	reason error
	actor  selection.Actor
}

func refusal(code selection.Code) verdict {
	return verdict{Answer: engine.Answer{Outcome: selection.Outcome{Code: code}}}
}

func (s *Server) decision(action selection.Action, role selection.Role) fasthttp.RequestHandler {
	return func(ctx *fasthttp.RequestCtx) {
		requestID := s.id + "-" + strconv.FormatUint(s.requests.Add(1), 36)
		v := s.decide(ctx, action, role, requestID, anyAge)
		if v.Outdated {
			v = s.decide(ctx, action, role, requestID, exact)
		}
		s.answer(ctx, &v, requestID)
		s.observe(ctx, &v, action, requestID)
	}
}

func (s *Server) decide(ctx *fasthttp.RequestCtx, action selection.Action, role selection.Role, requestID string, maxAge time.Duration) verdict {
	c, code := s.authenticate(ctx, maxAge)
	if code != selection.OK {
		return refusal(code)
	}
	if c.Actor.Role != role {
		return refusal(selection.Forbidden)
	}
	text := bytes.Trim(ctx.Request.Header.Peek(api.HeaderToken), `"`)
	if len(text) == 0 {
		return refusal(selection.TokenMissing)
	}
	token, ok := c.view.signer.Token(text, c.Actor)
	if !ok {
		return refusal(selection.TokenInvalid)
	}
	cmd, err := readCommand(ctx, action, c.Actor)
	if err != nil {
		return verdict{Answer: refusal(selection.BadRequest).Answer, reason: err}
	}
	cmd.At, cmd.Token, cmd.RequestID, cmd.Roster = ctx.Time(), token, requestID, c.view.roster
	v := s.submit(&cmd, &c.view.Cohort)
	if v.Code == selection.BadRequest { // the one thing that only the round can tell
		v.reason = selection.Refusef("this round takes at most %d choices", s.Cohort().Round.MaxChoices)
	}
	return v
}

func readCommand(ctx *fasthttp.RequestCtx, action selection.Action, actor selection.Actor) (selection.Command, error) {
	var body api.Decision
	if err := readJSON(ctx, &body); err != nil {
		return selection.Command{}, err
	}
	return body.Command(action, actor)
}

func (s *Server) answer(ctx *fasthttp.RequestCtx, v *verdict, requestID string) {
	lang := s.Lang(ctx)
	outcome := api.Outcome{
		Code: v.Code, Message: v.Code.Message().In(lang),
		State: v.State, Teacher: v.Teacher, Version: v.Version, Student: v.Student,
	}
	if v.reason != nil {
		outcome.Message = selection.Explain(v.reason, lang)
	}
	ctx.Response.Header.Set(api.HeaderRequestID, requestID)
	if v.Replayed {
		ctx.Response.Header.Set(api.HeaderReplayed, "true")
	}
	s.limited(ctx, v.RetryAfter)
	s.reply(ctx, &outcome)
}

func (s *Server) observe(ctx *fasthttp.RequestCtx, v *verdict, action selection.Action, requestID string) {
	took := time.Since(ctx.Time())
	s.Metrics.Outcomes.WithLabelValues(string(v.Code)).Inc()
	s.Metrics.Latency.Observe(took.Seconds())
	switch v.Code {
	case selection.TokenMissing, selection.TokenInvalid, selection.TokenReused, selection.TokenExpired:
		s.Metrics.TokenFailures.Inc()
	default:
	}
	if background := context.Background(); s.Log.Enabled(background, slog.LevelDebug) {
		s.Log.LogAttrs(background, slog.LevelDebug, "decision",
			slog.String("request_id", requestID), slog.String("action", string(action)),
			slog.String("role", string(v.actor.Role)), slog.String("id", v.actor.ID),
			slog.String("code", string(v.Code)), slog.Bool("replayed", v.Replayed), slog.Float64("seconds", took.Seconds()))
	}
}
