package site

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"sync"
	"time"

	"github.com/goccy/go-json"
	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/engine"
)

// The teacher list is never older than listMaxAge. It is read again from
// listRefreshAge on, so that callers do not wait for it. It decides no seat.
const (
	listMaxAge     = time.Second
	listRefreshAge = listMaxAge / 2
)

// TeacherList is the teachers and their free seats, which are the same for every caller.
type TeacherList struct {
	cohort       selection.Cohort
	Whole, Seats *Document
}

// Document is JSON that many callers get.
type Document struct {
	Body    []byte
	ETag    []byte
	Gzipped func() []byte
}

// newDocument keeps previous if it says the same, so that it is not compressed again.
func newDocument[Content any](content Content, previous *Document) (*Document, error) {
	body, err := json.Marshal(content)
	if err != nil || (previous != nil && bytes.Equal(body, previous.Body)) {
		return previous, err
	}
	// From the content alone, so that every server gives the same one; weak, as it covers both encodings.
	sum := sha256.Sum256(body)
	return &Document{
		Body: body, ETag: []byte(`W/"` + hex.EncodeToString(sum[:12]) + `"`),
		Gzipped: sync.OnceValue(func() []byte { return fasthttp.AppendGzipBytes(nil, body) }),
	}, nil
}

func (s *Site) loadTeachers(ctx context.Context, previous *TeacherList) (*TeacherList, error) {
	read, err := s.Query.Teachers(ctx)
	if err != nil {
		return nil, err
	}
	var list TeacherList
	if previous != nil {
		list = *previous
	}
	list.cohort = read.Cohort
	if list.Whole, err = newDocument(read.Whole, list.Whole); err != nil {
		return nil, err
	}
	list.Seats, err = newDocument(read.Seats, list.Seats)
	return &list, err
}

// Teachers is the cached list, unless the view shows a round or roster that it does not.
func (s *Site) Teachers(v *View) (*TeacherList, error) {
	s.teachers.Prefetch(listRefreshAge)
	list, err := s.teachers.Get(listMaxAge, engine.Timeout)
	if err == nil && list.cohort != v.Cohort {
		return s.teachers.Get(Exact, engine.Timeout)
	}
	return list, err
}
