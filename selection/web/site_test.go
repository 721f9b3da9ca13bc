package web_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// site is the real program, serving a cohort in which everyone has a code.
type site struct {
	t     testing.TB
	url   string
	db    string
	store *store.Store
	codes map[selection.Actor]string
}

func student(i int) selection.Actor {
	return selection.Actor{Role: selection.RoleStudent, ID: string(storetest.Student(i))}
}

func teacher(i int) selection.Actor {
	return selection.Actor{Role: selection.RoleTeacher, ID: string(storetest.Teacher(i))}
}

func sqlitePath(t testing.TB) string { return filepath.Join(t.TempDir(), "cohort.db") }

func newSite(t testing.TB, cohort storetest.Cohort) *site {
	db := sqlitePath(t)
	return serve(t, db, storetest.New(t, db, cohort))
}

// newSiteOf serves these people, before any round.
func newSiteOf(t testing.TB, db string, kind selection.Kind, teachers []selection.Teacher, students []selection.Student, flags ...string) *site {
	s, err := store.Create(t.Context(), db)
	must.Succeed(t, err)
	t.Cleanup(func() { _ = s.Close() })
	must.Succeed(t, s.CreateCohort(t.Context(), kind, false, func(tx *store.Tx) error {
		if err := tx.AddTeachers(teachers); err != nil {
			return err
		}
		return tx.AddStudents(students)
	}))
	return serve(t, db, s, flags...)
}

// withCodes is a site that no server serves yet.
func withCodes(t testing.TB, db string, s *store.Store) *site {
	site := &site{t: t, db: db, store: s, codes: map[selection.Actor]string{}}
	for _, request := range []roster.CodeRequest{{}, {Role: selection.RoleOffice}} {
		_, err := office.New(s, time.Now).Registrar().IssueCodes(t.Context(), request, "", func(codes []roster.AccessCode) error {
			for _, code := range codes {
				site.codes[code.Actor] = code.Code
			}
			return nil
		})
		must.Succeed(t, err)
	}
	return site
}

func serve(t testing.TB, db string, s *store.Store, flags ...string) *site {
	site := withCodes(t, db, s)
	ready, _ := startProgram(t, nil, append(flags, "--db", db, "--rate-limit", "1000/1s")...)
	site.url = ready.URL
	return site
}

type announcement struct {
	URL     string
	SignIns []struct{ Role, ID, Name, Code string } `json:"sign_ins"`
}

func startProgram(t testing.TB, env []string, flags ...string) (ready announcement, _ *child.Process) {
	args := append([]string{"select-serve", "--json", "--listen", "127.0.0.1:0", "--metrics-listen", "off", "--log-level", "error"}, flags...)
	cmd := exec.Command(need.Duoselect(t), args...)
	stdout, writer := io.Pipe()
	cmd.Stdout, cmd.Stderr, cmd.Env = writer, t.Output(), append([]string{"LANG=C"}, env...)
	process, err := child.Start(cmd)
	must.Succeed(t, err)
	t.Cleanup(process.Kill)
	go func() { <-process.Done(); _ = writer.Close() }()
	must.Succeed(t, json.NewDecoder(stdout).Decode(&ready))
	go io.Copy(io.Discard, stdout) //nolint:errcheck // only so that the program never blocks on its output
	return ready, process
}

// update changes the cohort behind the server's back, as a command would.
func (s *site) update(change func(*store.Tx) error) {
	s.t.Helper()
	must.Succeed(s.t, s.store.Update(s.t.Context(), change))
}

func (s *site) editRound(edit func(*selection.Round)) {
	s.update(func(tx *store.Tx) error {
		round := tx.Cohort.Round
		edit(&round)
		return tx.SaveRound(round)
	})
}

func (s *site) closeRound() {
	s.editRound(func(r *selection.Round) { r.Closes, r.Status = time.Now(), selection.Closed })
}

func (s *site) apply(commands ...*selection.Command) {
	s.t.Helper()
	for i, outcome := range storetest.Apply(s.t, s.store, commands...) {
		if outcome.Code != selection.OK {
			s.t.Fatalf("%+v: %s", commands[i], outcome.Code)
		}
	}
}

func fileList(student selection.StudentID, teachers ...selection.TeacherID) *selection.Command {
	command := storetest.ByStudent(selection.Choose, student, "")
	command.Choices = selection.ChoicesOf(teachers...)
	return command
}

func (s *site) wantCount(want int, query string, args ...any) {
	s.t.Helper()
	if got := storetest.Count(s.t, storetest.SQL(s.t, s.db), "SELECT COUNT(*) FROM "+query, args...); got != want {
		s.t.Errorf("%s %v: %d rows, want %d", query, args, got, want)
	}
}

func (s *site) wantRecord(who selection.Actor, state selection.State, with selection.Actor) {
	s.t.Helper()
	s.wantCount(1, "choose_record WHERE student_id = ? AND status = ? AND COALESCE(teacher_id, '') = ?", who.ID, string(state), with.ID)
}

// meddler answers a request in the server's place, and may pass it on.
type meddler func(w http.ResponseWriter, r *http.Request, server http.Handler)

// behindProxy returns the site as seen through a proxy, and a way to change who meddles with one path.
func (s *site) behindProxy(path string) (*site, func(meddler)) {
	target, err := url.Parse(s.url)
	must.Succeed(s.t, err)
	server := httputil.NewSingleHostReverseProxy(target)
	server.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	var current atomic.Pointer[meddler]
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if meddle := current.Load(); meddle != nil && r.URL.Path == path {
			(*meddle)(w, r, server)
		} else {
			server.ServeHTTP(w, r)
		}
	}))
	s.t.Cleanup(proxy.Close)
	seen := *s
	seen.url = proxy.URL
	return &seen, func(meddle meddler) { current.Store(&meddle) }
}

// client is someone's plain HTTP, for what needs no browser.
type client struct {
	*site
	cookie string
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (s *site) client(who selection.Actor) client {
	body, err := json.Marshal(api.SignIn{Role: who.Role, ID: who.ID, Code: s.codes[who], Cookie: true})
	must.Succeed(s.t, err)
	signedIn := client{site: s}.do(http.MethodPost, api.Prefix+"sessions", string(body))
	cookie, _, _ := strings.Cut(signedIn.header.Get("Set-Cookie"), ";")
	if cookie == "" {
		s.t.Fatalf("%v cannot sign in: %s", who, signedIn.body)
	}
	return client{s, cookie}
}

func (c client) get(path string, headers ...string) answer {
	return c.do(http.MethodGet, path, "", headers...)
}

func (c client) post(path, form string, headers ...string) answer {
	return c.do(http.MethodPost, path, form, append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

// do follows no redirect. Headers are names and values in turn.
func (c client) do(method, path, body string, headers ...string) answer {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	must.Succeed(c.t, err)
	request.Header.Set("Cookie", c.cookie)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	must.Succeed(c.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must.Succeed(c.t, err)
	return answer{response.StatusCode, response.Header, string(content)}
}
