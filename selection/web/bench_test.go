package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

var faculty = seeds.Spec{Teachers: 300, Students: 5000, Capacity: 17, Seed: 1}

// How often student.js polls, and how many cards it has.
const pollEvery, cardsInView = 3200 * time.Millisecond, 48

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
				for i := range c.cookies {
					pages.Go(func() { c.keepFresh(ctx, i) })
				}
				c.client(selection.Office).get("/office") // the office, too, is there before the opening
				time.Sleep(pollEvery)                     // until every page has asked once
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
func (c *crowd) send(via *fasthttp.HostClient, path, body string, headers ...string) (reply []byte) {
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
	return append(reply, response.Body()...)
}

func (c *crowd) emptySeats() {
	now := time.Now()
	must.Succeed(c.t, office.New(c.store, time.Now).ResetRehearsal(c.t.Context(), selection.Round{Mode: selection.Rush, Opens: now, Closes: now.Add(time.Hour)}, ""))
}

// rush times every student taking one: a token, then a selection.
func (c *crowd) rush() time.Duration {
	return c.seat(0, len(c.cookies), func(i int) string { return fmt.Sprintf(`{"teacher_id":%q}`, c.teachers[i%len(c.teachers)].ID) })
}

// keepFresh makes the requests of one open page. It renders again only for what others do to its student.
func (c *crowd) keepFresh(ctx context.Context, student int) {
	own := &fasthttp.HostClient{Addr: c.http.Addr}
	defer own.CloseIdleConnections()
	var ids []selection.TeacherID
	for i := range cardsInView {
		ids = append(ids, c.teachers[(student+i)%len(c.teachers)].ID)
	}
	list, _ := json.Marshal(ids) // strings always can be
	poll := `{"major":"软件工程","type":"","ids":` + string(list) + "}"
	for wait := rand.N(pollEvery); ; wait = pollEvery {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
			c.send(own, "/student/seats", poll, "Cookie", c.cookies[student])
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
