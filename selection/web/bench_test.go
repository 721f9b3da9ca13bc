package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

var faculty = seeds.Spec{Teachers: 300, Students: 5000, Capacity: 17, Seed: 1}

func TestFirstLoadIsUnder100KB(t *testing.T) {
	t.Parallel()
	teachers, students := seeds.Generate(seeds.Spec{Teachers: faculty.Teachers, Students: 1, Capacity: faculty.Capacity})
	s := newSiteOf(t, sqlitePath(t), selection.Live, teachers, students)
	signedIn := s.signIn(selection.Actor{Role: selection.RoleStudent, ID: string(students[0].ID)})
	signedIn.see("#count", "300 of 300")
	// encodedBodySize is the compressed size, also of what the sign-in page left in the cache.
	sizes := evaluate[[]int](signedIn, `["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type)).map((e) => e.encodedBodySize)`)
	total := 0
	for _, size := range sizes {
		total += size
	}
	t.Logf("%d requests, %d bytes: %v", len(sizes), total, sizes)
	if total < 10_000 || total >= 100_000 {
		t.Errorf("the first load is %d bytes", total)
	}
}

// How often student.js asks for the seats and for the student's standing.
const seatsEvery, standingEvery = 4 * time.Second, 30 * time.Second

// crowd is every student of a faculty, signed in.
type crowd struct {
	*site
	teachers []selection.Teacher
	cookies  []string
	http     *fasthttp.HostClient
}

// BenchmarkRushBesideOpenPages runs each rush twice: alone, and while every
// student's page refreshes on a connection of its own and the office reads its pages.
func BenchmarkRushBesideOpenPages(b *testing.B) {
	for name, database := range map[string]func(testing.TB) string{"sqlite": sqlitePath, "mysql": need.MySQL} {
		b.Run(name, func(b *testing.B) {
			c := newCrowd(b, database(b))
			var alone, beside, slowestPage time.Duration
			for b.Loop() {
				c.emptySeats()
				alone += c.rush()
				c.emptySeats()
				ctx, stop := context.WithCancel(b.Context())
				var pages sync.WaitGroup
				for _, cookie := range c.cookies {
					pages.Go(func() { c.keepFresh(ctx, cookie) })
				}
				c.client(selection.Office).get("/office") // the office, too, is there before the opening
				time.Sleep(seatsEvery)                    // until every page has asked once
				pages.Go(func() { slowestPage = max(slowestPage, c.readOfficePages(ctx)) })
				beside += c.rush()
				stop()
				pages.Wait()
			}
			seats := float64(b.N * faculty.Students)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(seats/alone.Seconds(), "alone-seats/s")
			b.ReportMetric(seats/beside.Seconds(), "beside-seats/s")
			b.ReportMetric(float64(slowestPage.Milliseconds()), "slowest-office-ms")
		})
	}
}

func newCrowd(b *testing.B, db string) *crowd {
	teachers, students := seeds.Generate(faculty)
	c := &crowd{site: newSiteOf(b, db, selection.Rehearsal, teachers, students), teachers: teachers}
	c.http = &fasthttp.HostClient{Addr: strings.TrimPrefix(c.url, "http://"), MaxConns: faculty.Students}
	for _, student := range students {
		c.cookies = append(c.cookies, c.client(selection.Actor{Role: selection.RoleStudent, ID: string(student.ID)}).cookie)
	}
	return c
}

// send makes one request, and fails the benchmark unless it succeeds. Headers are names and values in turn.
func (c *crowd) send(via *fasthttp.HostClient, path, body string, headers ...string) (reply []byte, etag string) {
	request, response := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	defer fasthttp.ReleaseRequest(request)
	defer fasthttp.ReleaseResponse(response)
	request.SetRequestURI(c.url + path)
	request.Header.Set("Accept-Encoding", "gzip")
	if body != "" {
		request.Header.SetMethod(http.MethodPost)
		request.SetBodyString(body)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	err := via.DoTimeout(request, response, testTimeout)
	for retries := 5; retries > 0 && err == nil && response.StatusCode() == http.StatusServiceUnavailable; retries-- {
		time.Sleep(time.Second) // as Retry-After asks; the wait counts against the rush
		err = via.DoTimeout(request, response, testTimeout)
	}
	if err != nil || response.StatusCode() >= http.StatusBadRequest {
		c.t.Errorf("%s: status %d, error %v", path, response.StatusCode(), err)
	}
	return append(reply, response.Body()...), string(response.Header.Peek("ETag"))
}

func (c *crowd) emptySeats() {
	now := time.Now()
	must.Succeed(c.t, office.New(c.store, time.Now).ResetRehearsal(c.t.Context(), selection.Rush, now, now.Add(time.Hour), office.DefaultMaxChoices))
}

// rush times every student taking one: a token, then a selection.
func (c *crowd) rush() time.Duration {
	const atOnce = 500
	var next atomic.Int64
	var students sync.WaitGroup
	began := time.Now()
	for range atOnce {
		students.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(c.cookies); i = int(next.Add(1)) - 1 {
				var token api.Token
				issued, _ := c.send(c.http, api.Prefix+"tokens", "{}", "Cookie", c.cookies[i])
				_ = json.Unmarshal(issued, &token) // without a token, the selection fails
				c.send(c.http, selectRoute, fmt.Sprintf(`{"teacher_id":%q}`, c.teachers[i%len(c.teachers)].ID), "Cookie", c.cookies[i], api.HeaderToken, token.Token)
			}
		})
	}
	students.Wait()
	return time.Since(began)
}

// keepFresh makes the requests of one open page.
func (c *crowd) keepFresh(ctx context.Context, cookie string) {
	own := &fasthttp.HostClient{Addr: c.http.Addr}
	defer own.CloseIdleConnections()
	seats, standing := time.NewTimer(rand.N(seatsEvery)), time.NewTimer(rand.N(standingEvery))
	for etag := ""; ; {
		select {
		case <-ctx.Done():
			return
		case <-seats.C:
			_, etag = c.send(own, api.Prefix+"seats", "", "Cookie", cookie, "If-None-Match", etag)
			seats.Reset(seatsEvery)
		case <-standing.C:
			c.send(own, "/student", "", "Cookie", cookie, "X-Live", "1")
			standing.Reset(standingEvery)
		}
	}
}

// readOfficePages opens each page in turn until ctx ends, at least once, and returns the longest wait.
func (c *crowd) readOfficePages(ctx context.Context) (slowest time.Duration) {
	cookie := c.client(selection.Office).cookie
	paths := []string{"/office", "/office/round", "/office/people", "/office/rosters", "/office/codes",
		"/office/person?role=teacher&id=" + string(c.teachers[0].ID), "/office/person?role=student&id=2023010001"}
	for i := 0; i < len(paths) || ctx.Err() == nil; i++ {
		began := time.Now()
		c.send(c.http, paths[i%len(paths)], "", "Cookie", cookie)
		if took := time.Since(began); took > slowest {
			slowest = took
			c.t.Logf("%s took %v", paths[i%len(paths)], took)
		}
		time.Sleep(50 * time.Millisecond) // faster than any reader
	}
	return slowest
}
