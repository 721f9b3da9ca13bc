package server

import (
	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/site"
)

func (h *Handler) issueToken(ctx *fasthttp.RequestCtx) {
	if c, ok := h.require(ctx, "", site.MomentOld); ok {
		text, token := c.view.Signer.NewToken(c.Actor, ctx.Time())
		writeJSON(ctx, &api.Token{Token: text, ExpiresAt: token.Expires.UTC()})
	}
}

// setNextToken saves the caller a request before their next decision. A token
// is only a signature, so one that is never used leaves nothing behind.
func setNextToken(ctx *fasthttp.RequestCtx, view *site.View, owner selection.Actor) {
	text, _ := view.Signer.NewToken(owner, ctx.Time())
	ctx.Response.Header.SetCanonical([]byte(api.HeaderNextToken), []byte(text))
}
