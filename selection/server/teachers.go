package server

import (
	"bytes"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/site"
)

// ofTeachers picks one document of the teacher list.
func (h *Handler) ofTeachers(pick func(*site.TeacherList) *site.Document) func(*site.View) (*site.Document, error) {
	return func(v *site.View) (*site.Document, error) {
		list, err := h.Teachers(v)
		if err != nil {
			return nil, err
		}
		return pick(list), nil
	}
}

func (h *Handler) topics(v *site.View) (*site.Document, error) { return h.Topics(v) }

// cached serves a document that is the same for every caller. A revalidation costs less
// than a refusal would, so only full answers count against the rate limit.
func (h *Handler) cached(document func(*site.View) (*site.Document, error)) fasthttp.RequestHandler {
	return func(ctx *fasthttp.RequestCtx) {
		c, code := h.authenticate(ctx, site.SecondOld)
		if code != selection.OK {
			h.refuse(ctx, code)
			return
		}
		doc, err := document(c.view)
		if err != nil {
			h.fail(ctx, err)
			return
		}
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
