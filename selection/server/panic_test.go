package server

import (
	"context"
	"errors"
	"log/slog"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection/internal/panics"
)

func TestAPanicInAHandlerIsABusyAnswerWithNothingOfItsOwn(t *testing.T) {
	s := &Server{Config: Config{Log: slog.New(slog.DiscardHandler)}}
	s.pages = func(ctx *fasthttp.RequestCtx) { ctx.SetBodyString("half a page"); panic("a bug") }
	var ctx fasthttp.RequestCtx
	s.handle(&ctx)
	if r := &ctx.Response; r.StatusCode() != fasthttp.StatusServiceUnavailable || r.Body()[0] != '{' ||
		string(r.Header.Peek(fasthttp.HeaderCacheControl)) != "no-store" {
		t.Errorf("got %s", r)
	}
}

func TestAPanicBeforeTheHandlerKeepsTheSmallLimit(t *testing.T) {
	viewless := &Server{Config: Config{Log: slog.New(slog.DiscardHandler)}}
	var header fasthttp.RequestHeader
	header.SetContentLength(maxUploadBytes)
	if got := viewless.limitsFor(&header).MaxRequestBodySize; got != maxBodyBytes {
		t.Errorf("the limit is %d", got)
	}
}

func TestAPanicInASharedLoadFailsOnlyThatLoad(t *testing.T) {
	loads := 0
	r := refresher[int]{load: func(context.Context, *int) (*int, error) {
		if loads++; loads == 1 {
			panic("a bug")
		}
		return &loads, nil
	}}
	load := func() *loaded[int] { next := r.request(); <-next.done; return next }
	if _, panicked := errors.AsType[*panics.Error](load().err); !panicked {
		t.Error("the first load did not report its panic")
	}
	if second := load(); second.err != nil || *second.value != 2 {
		t.Errorf("the second load gave %+v", second)
	}
}
