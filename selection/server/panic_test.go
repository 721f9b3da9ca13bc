package server

import (
	"log/slog"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection/site"
)

func serverOf(h *Handler) *Server {
	mount := new(Mount)
	mount.Set(h)
	return New(new(Settings), slog.New(slog.DiscardHandler), mount)
}

func TestAPanicInAHandlerIsABusyAnswerWithNothingOfItsOwn(t *testing.T) {
	s := serverOf(&Handler{Settings: new(Settings), Site: new(site.Site)})
	s.only.Handler().Pages = func(ctx *fasthttp.RequestCtx) { ctx.SetBodyString("half a page"); panic("a bug") }
	var ctx fasthttp.RequestCtx
	s.handle(&ctx)
	if r := &ctx.Response; r.StatusCode() != fasthttp.StatusServiceUnavailable || r.Body()[0] != '{' ||
		string(r.Header.Peek(fasthttp.HeaderCacheControl)) != "no-store" {
		t.Errorf("got %s", r)
	}
}

func TestAPanicBeforeTheHandlerKeepsTheSmallLimit(t *testing.T) {
	viewless := serverOf(new(Handler))
	var header fasthttp.RequestHeader
	header.SetRequestURI("/office/import")
	header.SetContentLength(maxUploadBytes)
	if got := viewless.limitsFor(&header).MaxRequestBodySize; got != maxBodyBytes {
		t.Errorf("the limit is %d", got)
	}
}
