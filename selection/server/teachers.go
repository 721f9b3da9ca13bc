package server

import (
	"bytes"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/site"
)

// cached serves one document of the teacher list. A revalidation costs less
// than a refusal would, so only full answers count against the rate limit.
func (h *Handler) cached(pick func(*site.TeacherList) *site.Document) fasthttp.RequestHandler {
	return func(ctx *fasthttp.RequestCtx) {
		c, code := h.authenticate(ctx, site.SecondOld)
		if code != selection.OK {
			h.refuse(ctx, code)
			return
		}
		list, err := h.Teachers(c.view)
		if err != nil {
			h.fail(ctx, err)
			return
		}
		doc := pick(list)
		unchanged := bytes.Contains(ctx.Request.Header.Peek(fasthttp.HeaderIfNoneMatch), doc.ETag[len("W/"):])
		if !unchanged && h.limited(ctx, h.Guard.AllowRead(c.Actor)) {
			h.refuse(ctx, selection.RateLimited)
			return
		}
		sendDocument(ctx, doc, unchanged)
	}
}

func sendDocument(ctx *fasthttp.RequestCtx, d *site.Document, unchanged bool) {
	header := &ctx.Response.Header
	header.SetBytesV(fasthttp.HeaderETag, d.ETag)
	header.Set(fasthttp.HeaderCacheControl, "private, no-cache")
	header.Set(fasthttp.HeaderVary, fasthttp.HeaderAcceptEncoding)
	header.SetContentType(contentJSON)
	switch {
	case unchanged:
		ctx.SetStatusCode(fasthttp.StatusNotModified)
	case ctx.Request.Header.HasAcceptEncoding("gzip"):
		header.SetContentEncoding("gzip")
		ctx.Response.SetBodyRaw(d.Gzipped())
	default:
		ctx.Response.SetBodyRaw(d.Body)
	}
}
