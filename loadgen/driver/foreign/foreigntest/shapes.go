package foreigntest

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/duoselect/duoselect/loadgen/profile"
)

// A Shape is how a system is spoken to.
type Shape struct {
	profile string
	routes  func(*System) http.Handler
}

var (
	//go:embed json.yaml
	jsonProfile string
	//go:embed queue.yaml
	queueProfile string

	// Form has a session cookie, a CSRF token and HTML answers. The starter profile describes it.
	Form = Shape{profile.Starter, (*System).formRoutes}
	// JSON has a bearer token.
	JSON = Shape{jsonProfile, (*System).jsonRoutes}
	// Queue answers with a ticket, which is polled.
	Queue = Shape{queueProfile, (*System).queueRoutes}

	// Shapes lists them by name.
	Shapes = map[string]Shape{"form": Form, "json": JSON, "queue": Queue}
)

// issue makes a secret that stands for a value.
func (s *System) issue(value string) string {
	secret := rand.Text()
	s.secrets.Store(secret, value)
	return secret
}

func (s *System) lookUp(secret string) string {
	value, _ := s.secrets.Load(secret)
	text, _ := value.(string)
	return text
}

// Leak returns a password, cookie, token or ticket of the system that text holds, or "".
func (s *System) Leak(text string) string {
	for _, start := range []string{`p&a`, `p%26a`, `p\u0026a`} {
		if strings.Contains(text, start) {
			return start
		}
	}
	for secret := range s.secrets.Range {
		if secret := secret.(string); strings.Contains(text, secret) {
			return secret
		}
	}
	return ""
}

func cookie(r *http.Request) string {
	if c, err := r.Cookie("SID"); err == nil {
		return c.Value
	}
	return ""
}

func (s *System) formRoutes() http.Handler {
	mux := http.NewServeMux()
	page := func(w http.ResponseWriter, body string) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprintf(w, "<!doctype html><title>导师双选</title>%s", body)
	}
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, r *http.Request) {
		session := cookie(r)
		if session == "" {
			session = s.issue("")
			http.SetCookie(w, &http.Cookie{Name: "SID", Value: session, Path: "/"})
		}
		page(w, `<form><input name="csrf" value="`+s.issue(session)+`"></form>`)
	})
	post := func(path string, handle http.HandlerFunc) {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
			if cookie(r) == "" || s.lookUp(r.PostFormValue("csrf")) != cookie(r) {
				http.Error(w, "CSRF", http.StatusForbidden)
				return
			}
			handle(w, r)
		})
	}
	post("/login", func(w http.ResponseWriter, r *http.Request) {
		if student := r.PostFormValue("user"); r.PostFormValue("password") == Password(student) {
			s.secrets.Store(cookie(r), student)
			http.Redirect(w, r, "/", http.StatusFound)
			return
		}
		page(w, "密码错误")
	})
	for path, decide := range map[string]func(student, teacher string) outcome{"/choose": s.choose, "/drop": s.drop} {
		post(path, func(w http.ResponseWriter, r *http.Request) {
			page(w, "<p>"+string(decide(s.lookUp(cookie(r)), r.PostFormValue("teacher"))))
		})
	}
	return mux
}

// bearerRoutes signs students in, and passes each decision to respond.
func (s *System) bearerRoutes(respond func(w http.ResponseWriter, decide func() outcome)) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/login", func(w http.ResponseWriter, r *http.Request) {
		var asked struct{ User, Password string }
		if json.NewDecoder(r.Body).Decode(&asked) != nil || asked.Password != Password(asked.User) {
			http.Error(w, `{"error":"password"}`, http.StatusUnauthorized)
			return
		}
		_, _ = fmt.Fprintf(w, `{"data":{"token":%q,"refresh_token":%q}}`, s.issue(asked.User), s.issue(""))
	})
	decision := func(decide func(student, teacher string) outcome) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			student, teacher := s.lookUp(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")), r.PathValue("teacher")
			var asked struct{ Advisors []int }
			if json.NewDecoder(r.Body).Decode(&asked) == nil && len(asked.Advisors) == 1 {
				teacher = strconv.Itoa(asked.Advisors[0])
			}
			if student == "" || teacher == "" {
				http.Error(w, `{"error":"request"}`, http.StatusBadRequest)
				return
			}
			respond(w, func() outcome { return decide(student, teacher) })
		}
	}
	mux.Handle("POST /api/choose", decision(s.choose))
	mux.Handle("DELETE /api/picks/{teacher}", decision(s.drop))
	return mux
}

// jsonRoutes escapes its Chinese, as PHP does, and calls withdrawing nothing a success.
func (s *System) jsonRoutes() http.Handler {
	return s.bearerRoutes(func(w http.ResponseWriter, decide func() outcome) {
		result := decide()
		if result == granted || result == notHeld {
			_, _ = fmt.Fprint(w, `{"result":"SUCCEED"}`)
			return
		}
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, `{"result":"FAILED","message":%+q}`, result)
	})
}

func (s *System) queueRoutes() http.Handler {
	var workers sync.WaitGroup
	s.t.Cleanup(workers.Wait)
	mux := s.bearerRoutes(func(w http.ResponseWriter, decide func() outcome) {
		ticket := s.issue("")
		workers.Go(func() { s.secrets.Store(ticket, string(decide())) })
		w.WriteHeader(http.StatusAccepted)
		_, _ = fmt.Fprintf(w, `{"ticket":%q}`, ticket)
	})
	mux.HandleFunc("GET /api/tickets/{ticket}", func(w http.ResponseWriter, r *http.Request) {
		result := s.lookUp(r.PathValue("ticket"))
		_, _ = fmt.Fprintf(w, `{"done":%t,"job":{"result":%q}}`, result != "", result)
	})
	return mux
}
