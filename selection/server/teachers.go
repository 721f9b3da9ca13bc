package server

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"
	"time"

	"github.com/goccy/go-json"
	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store"
)

// The teacher list is never older than listMaxAge. It is read again from
// listRefreshAge on, so that callers do not wait for it. It decides no seat.
const (
	listMaxAge     = time.Second
	listRefreshAge = listMaxAge / 2
)

type teacherList struct {
	cohort       selection.Cohort
	whole, seats *document
}

// document is JSON that many callers get.
type document struct {
	body    []byte
	etag    []byte
	gzipped func() []byte
}

// newDocument keeps previous if it says the same, so that it is not compressed again.
func newDocument[Content any](content Content, previous *document) (*document, error) {
	body, err := json.Marshal(content)
	if err != nil || (previous != nil && bytes.Equal(body, previous.body)) {
		return previous, err
	}
	// From the content alone, so that every server gives the same one; weak, as it covers both encodings.
	sum := sha256.Sum256(body)
	return &document{
		body: body, etag: []byte(`W/"` + hex.EncodeToString(sum[:12]) + `"`),
		gzipped: sync.OnceValue(func() []byte { return fasthttp.AppendGzipBytes(nil, body) }),
	}, nil
}

func (s *Server) loadTeachers(ctx context.Context, previous *teacherList) (*teacherList, error) {
	var list teacherList
	if previous != nil {
		list = *previous
	}
	var teachers []selection.Teacher
	err := s.Store.View(ctx, func(tx *store.Tx) (err error) {
		list.cohort = tx.Cohort
		teachers, err = tx.Teachers()
		return err
	})
	if err != nil {
		return nil, err
	}
	whole := api.Teachers{Teachers: make([]api.Teacher, 0, len(teachers))}
	round := list.cohort.Round
	seats := api.Seats{
		Roster: fmt.Sprintf("%.8s-%d", list.cohort.ID, list.cohort.RosterVersion),
		Round:  fmt.Sprintf("%d-%s-%d-%d-%d", round.ID, round.Status, round.Opens.UnixMilli(), round.Closes.UnixMilli(), round.MaxChoices),
		Remain: make(map[selection.TeacherID]int, len(teachers)),
	}
	for _, t := range teachers {
		if !t.Removed {
			seats.Remain[t.ID] = round.RemainShown(t)
			whole.Teachers = append(whole.Teachers, api.Teacher{
				ID: t.ID, Name: t.Name, Capacity: t.Capacity, Remain: seats.Remain[t.ID],
				Department: t.Department, Areas: t.Areas, Majors: t.Majors,
			})
		}
	}
	if list.whole, err = newDocument(whole, list.whole); err != nil {
		return nil, err
	}
	list.seats, err = newDocument(seats, list.seats)
	return &list, err
}

// teacherList is the cached list, unless the view shows a round or roster that it does not.
func (s *Server) teacherList(v *view) (*teacherList, error) {
	s.teachers.prefetch(listRefreshAge)
	list, err := s.teachers.within(listMaxAge)
	if err == nil && list.cohort != v.Cohort {
		return s.teachers.within(exact)
	}
	return list, err
}

// cached serves one document of the teacher list. A revalidation costs less
// than a refusal would, so only full answers count against the rate limit.
func (s *Server) cached(pick func(*teacherList) *document) fasthttp.RequestHandler {
	return func(ctx *fasthttp.RequestCtx) {
		c, code := s.authenticate(ctx, secondOld)
		if code != selection.OK {
			s.refuse(ctx, code)
			return
		}
		list, err := s.teacherList(c.view)
		if err != nil {
			s.fail(ctx, err)
			return
		}
		doc := pick(list)
		unchanged := bytes.Contains(ctx.Request.Header.Peek(fasthttp.HeaderIfNoneMatch), doc.etag[len("W/"):])
		if !unchanged && s.limited(ctx, s.Guard.AllowRead(c.Actor)) {
			s.refuse(ctx, selection.RateLimited)
			return
		}
		doc.send(ctx, unchanged)
	}
}

func (d *document) send(ctx *fasthttp.RequestCtx, unchanged bool) {
	header := &ctx.Response.Header
	header.SetBytesV(fasthttp.HeaderETag, d.etag)
	header.Set(fasthttp.HeaderCacheControl, "private, no-cache")
	header.Set(fasthttp.HeaderVary, fasthttp.HeaderAcceptEncoding)
	header.SetContentType(contentJSON)
	switch {
	case unchanged:
		ctx.SetStatusCode(fasthttp.StatusNotModified)
	case ctx.Request.Header.HasAcceptEncoding("gzip"):
		header.SetContentEncoding("gzip")
		ctx.Response.SetBodyRaw(d.gzipped())
	default:
		ctx.Response.SetBodyRaw(d.body)
	}
}
