package server

import (
	stdjson "encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"
	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/query"
)

const contentJSON = "application/json"

var statuses = map[selection.Code]int{
	selection.OK:               fasthttp.StatusOK,
	selection.Full:             fasthttp.StatusConflict,
	selection.AlreadySelected:  fasthttp.StatusConflict,
	selection.NotHeld:          fasthttp.StatusConflict,
	selection.AlreadyConfirmed: fasthttp.StatusConflict,
	selection.NotEligible:      fasthttp.StatusConflict,
	selection.RoundClosed:      fasthttp.StatusConflict,
	selection.Stale:            fasthttp.StatusConflict,
	selection.TokenExpired:     fasthttp.StatusConflict,
	selection.SeatsHeld:        fasthttp.StatusConflict,
	selection.UnknownTeacher:   fasthttp.StatusNotFound,
	selection.UnknownTopic:     fasthttp.StatusNotFound,
	selection.UnknownStudent:   fasthttp.StatusNotFound,
	selection.NotFound:         fasthttp.StatusNotFound,
	selection.InFlight:         fasthttp.StatusTooManyRequests,
	selection.RateLimited:      fasthttp.StatusTooManyRequests,
	selection.Busy:             fasthttp.StatusServiceUnavailable,
	selection.BadRequest:       fasthttp.StatusBadRequest,
	selection.TokenMissing:     fasthttp.StatusBadRequest,
	selection.TokenInvalid:     fasthttp.StatusBadRequest,
	selection.TokenReused:      fasthttp.StatusUnprocessableEntity,
	selection.Unauthorized:     fasthttp.StatusUnauthorized,
	selection.Forbidden:        fasthttp.StatusForbidden,
}

// Status is the HTTP status of an answer with code.
func Status(code selection.Code) int { return statuses[code] }

func writeJSON[Document any](ctx *fasthttp.RequestCtx, document *Document) {
	ctx.SetContentType(contentJSON)
	_ = json.NewEncoder(ctx).Encode(document) // our types encode, and the body is memory
}

// readJSON decodes the body, or says what is wrong with it. Callers' bytes get
// the standard library's decoder, which is slower but far better tried.
func readJSON[Document any](ctx *fasthttp.RequestCtx, document *Document) error {
	err := stdjson.Unmarshal(ctx.PostBody(), document)
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*stdjson.UnmarshalTypeError](err); ok && wrong.Field != "" {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:] // the path names embedded Go types
		return selection.Refusef("%s has the wrong type: IDs and texts are strings, and a version or a capacity is a number", field)
	}
	return selection.Refusef("the body must be one JSON object")
}

// reply sends an outcome with its code's status and headers.
func (s *Settings) reply(ctx *fasthttp.RequestCtx, outcome *api.Outcome) {
	switch code := outcome.Code; {
	case code == selection.Unauthorized:
		ctx.Response.Header.Set(fasthttp.HeaderWWWAuthenticate, "Bearer")
	case code.Retryable() && len(ctx.Response.Header.Peek(fasthttp.HeaderRetryAfter)) == 0:
		setRetryAfter(ctx, time.Second)
	}
	ctx.SetStatusCode(Status(outcome.Code))
	writeJSON(ctx, outcome)
}

func (s *Settings) refuse(ctx *fasthttp.RequestCtx, code selection.Code) {
	s.refuseWith(ctx, code, code.Message())
}

func (s *Settings) refuseWith(ctx *fasthttp.RequestCtx, code selection.Code, why selection.Text) {
	s.reply(ctx, &api.Outcome{Code: code, Message: why.In(s.Lang(ctx))})
}

// fail answers a Refusal as a bad request. Any other error is the database's,
// and the caller learns only that it should try again.
func (h *Handler) fail(ctx *fasthttp.RequestCtx, err error) {
	if refusal, ok := errors.AsType[*selection.Refusal](err); ok && !errors.Is(err, query.ErrNoCohort) {
		h.refuseWith(ctx, selection.BadRequest, refusal.Text)
		return
	}
	h.refuse(ctx, h.busy(err))
}

func (h *Handler) busy(err error) selection.Code {
	h.errorLog.Do(func() { h.Log.Error("could not read the database; answering busy", "error", err.Error()) })
	return selection.Busy
}

// limited notes a hit of a rate limit, if wait is one.
func (h *Handler) limited(ctx *fasthttp.RequestCtx, wait time.Duration) bool {
	if wait > 0 {
		h.Metrics.RateLimitHits.Inc()
		setRetryAfter(ctx, wait)
	}
	return wait > 0
}

func setRetryAfter(ctx *fasthttp.RequestCtx, wait time.Duration) {
	ctx.Response.Header.Set(fasthttp.HeaderRetryAfter, strconv.Itoa(int((wait+time.Second-1)/time.Second)))
}
