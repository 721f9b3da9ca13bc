package server

import (
	"bytes"
	"context"
	"log/slog"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/site"
)

// deciders says who may call the route of each action.
var deciders = map[selection.Action]selection.Role{
	selection.Select: selection.RoleStudent, selection.Withdraw: selection.RoleStudent,
	selection.Switch: selection.RoleStudent, selection.Choose: selection.RoleStudent,
	selection.Confirm: selection.RoleTeacher, selection.Reject: selection.RoleTeacher, selection.Undo: selection.RoleTeacher,
}

// verdict is an answer, and who gets it.
type verdict struct {
	site.Answer
	actor selection.Actor
}

// misreadSwitch reports whether from and to were read by an earlier round, as teachers for topics or the reverse.
func (v *verdict) misreadSwitch() bool {
	return v.Why.Cause == selection.CauseByTopic || v.Why.Cause == selection.CauseByTeacher
}

func refusal(code selection.Code) (v verdict) {
	v.Code = code
	return v
}

func (h *Handler) decision(action selection.Action, role selection.Role) fasthttp.RequestHandler {
	return func(ctx *fasthttp.RequestCtx) {
		requestID := h.NewRequestID()
		v := h.decide(ctx, action, role, requestID, site.AnyAge)
		if v.Outdated || (action == selection.Switch && v.misreadSwitch()) {
			v = h.decide(ctx, action, role, requestID, site.Exact)
		}
		h.answer(ctx, &v, requestID)
		h.observe(ctx, &v, action, requestID)
	}
}

func (h *Handler) decide(ctx *fasthttp.RequestCtx, action selection.Action, role selection.Role, requestID string, maxAge time.Duration) verdict {
	c, code := h.authenticate(ctx, maxAge)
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
	token, ok := c.view.Signer.Token(text, c.Actor)
	if !ok {
		return refusal(selection.TokenInvalid)
	}
	cmd, err := readCommand(ctx, action, c.Actor, c.view.Cohort.Round)
	if err != nil {
		v := refusal(selection.BadRequest)
		v.Reason = err
		return v
	}
	cmd.At, cmd.Token, cmd.RequestID, cmd.Roster = ctx.Time(), token, requestID, c.view.Roster
	answer := h.Submit(&cmd, &c.view.Cohort)
	// While the outcome is open the caller must repeat this token, and is not offered another.
	if answer.Code.Final() {
		setNextToken(ctx, c.view, c.Actor)
	}
	return verdict{answer, c.Actor}
}

func readCommand(ctx *fasthttp.RequestCtx, action selection.Action, actor selection.Actor, round selection.Round) (selection.Command, error) {
	var body api.Decision
	if err := readJSON(ctx, &body); err != nil {
		return selection.Command{}, err
	}
	return body.Command(action, actor, round)
}

func (h *Handler) answer(ctx *fasthttp.RequestCtx, v *verdict, requestID string) {
	lang := h.Lang(ctx)
	outcome := api.OutcomeOf(v.Outcome, lang)
	if v.Reason != nil {
		outcome.Message = selection.Explain(v.Reason, lang)
	}
	ctx.Response.Header.Set(api.HeaderRequestID, requestID)
	if v.Replayed {
		ctx.Response.Header.Set(api.HeaderReplayed, "true")
	}
	h.limited(ctx, v.RetryAfter)
	h.reply(ctx, &outcome)
}

func (h *Handler) observe(ctx *fasthttp.RequestCtx, v *verdict, action selection.Action, requestID string) {
	took := time.Since(ctx.Time())
	h.Metrics.Outcomes.WithLabelValues(string(v.Code)).Inc()
	h.Metrics.Latency.Observe(took.Seconds())
	switch v.Code {
	case selection.TokenMissing, selection.TokenInvalid, selection.TokenReused, selection.TokenExpired:
		h.Metrics.TokenFailures.Inc()
	default:
	}
	if background := context.Background(); h.Log.Enabled(background, slog.LevelDebug) {
		h.Log.LogAttrs(background, slog.LevelDebug, "decision",
			slog.String("request_id", requestID), slog.String("action", string(action)),
			slog.String("role", string(v.actor.Role)), slog.String("id", v.actor.ID),
			slog.String("code", string(v.Code)), slog.Bool("replayed", v.Replayed), slog.Float64("seconds", took.Seconds()))
	}
}
