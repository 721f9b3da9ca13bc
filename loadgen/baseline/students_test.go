package baseline

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/sync/errgroup"
)

const connections = 500

type cohort struct {
	teachers []string
	students []student
	capacity int
}

type student struct {
	id, code string
	wishes   []string

	session, token, seat string
}

type selection struct {
	Student string   `json:"student_id,omitempty"`
	Teacher string   `json:"teacher_id"`
	Backups []string `json:"backups,omitempty"`
}

type answer struct {
	Code    string `json:"code"`
	Teacher string `json:"teacher_id"`
	Session string `json:"session,omitempty"`
}

// wish gives each student different teachers, drawn from the first few by Zipf's law.
func (c cohort) wish(wishes, among int) {
	popularity := rand.NewZipf(rand.New(rand.NewPCG(19, 27)), 1.1, 1, uint64(among-1))
	for i := range c.students {
		s := &c.students[i]
		for s.wishes, s.seat = nil, ""; len(s.wishes) < wishes; {
			if teacher := c.teachers[popularity.Uint64()]; !slices.Contains(s.wishes, teacher) {
				s.wishes = append(s.wishes, teacher)
			}
		}
	}
}

// check holds what students were told against the seats, so that no wrong answer counts as speed.
func (c cohort) check() error {
	taken := map[string]int{}
	for _, s := range c.students {
		if taken[s.seat]++; s.seat != "" && taken[s.seat] > c.capacity {
			return fmt.Errorf("%s is oversubscribed", s.seat)
		}
	}
	for _, s := range c.students {
		first := slices.IndexFunc(s.wishes, func(teacher string) bool { return teacher == s.seat || taken[teacher] < c.capacity })
		if got := slices.Index(s.wishes, s.seat); got != first || (got < 0 && s.seat != "") {
			return fmt.Errorf("%s wished for %s, and got %q", s.id, s.wishes, s.seat)
		}
	}
	return nil
}

// browser is one connection.
type browser struct {
	client *fasthttp.HostClient
	origin string
}

// crowd has every student do something, through a fixed number of connections, and returns how
// long that took. With TLS each student has a new connection, as in a real rush.
func (c cohort) crowd(address string, secure *tls.Config, do func(browser, *student) error) (time.Duration, error) {
	var group errgroup.Group
	began := time.Now()
	for first := range connections {
		group.Go(func() error {
			b := browser{&fasthttp.HostClient{Addr: address, MaxIdemponentCallAttempts: 1, ReadTimeout: time.Minute}, "http://" + address}
			if secure != nil {
				b.client.IsTLS, b.client.TLSConfig, b.origin = true, secure, "https://"+address
			}
			defer b.client.CloseIdleConnections()
			for i := first; i < len(c.students); i += connections {
				if err := do(b, &c.students[i]); err != nil {
					return err
				}
				if secure != nil {
					b.client.CloseIdleConnections()
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return time.Since(began), err
}

// send posts body, or gets the route if there is none.
func (b browser) send(s *student, route string, body []byte) (a answer, err error) {
	request, response := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	defer fasthttp.ReleaseRequest(request)
	defer fasthttp.ReleaseResponse(response)
	request.SetRequestURI(b.origin + "/api/v1/" + route)
	if s.session != "" {
		request.Header.Set("Authorization", "Bearer "+s.session)
		request.Header.Set("Idempotency-Key", s.token)
	}
	if body == nil {
		request.Header.Set("Accept-Encoding", "gzip")
	} else {
		request.Header.SetMethod(fasthttp.MethodPost)
		request.Header.SetContentType("application/json")
		request.SetBodyRaw(body)
	}
	if err := b.client.Do(request, response); err != nil {
		return a, err
	}
	if body == nil && response.StatusCode() != fasthttp.StatusOK {
		return a, fmt.Errorf("%s: status %d", route, response.StatusCode())
	} else if body == nil {
		return a, nil
	}
	s.token = string(response.Header.Peek("Next-Token"))
	return a, json.Unmarshal(response.Body(), &a)
}

func (b browser) signIn(s *student) error {
	s.session = ""
	a, err := b.send(s, "sessions", fmt.Appendf(nil, `{"role":"student","id":%q,"code":%q}`, s.id, s.code))
	if s.session = a.Session; err == nil && s.session == "" {
		return fmt.Errorf("%s was not signed in: %s", s.id, a.Code)
	}
	return err
}

func (b browser) readTeachers(s *student) error {
	_, err := b.send(s, "teachers", nil)
	return err
}

func (b browser) ask(s *student, asked selection) error {
	body, err := json.Marshal(asked)
	if err != nil {
		return err
	}
	switch a, err := b.send(s, "select", body); {
	case err != nil:
		return err
	case a.Code == "ok":
		s.seat = a.Teacher
	case a.Code != "full":
		return fmt.Errorf("%s was told %s", s.id, a.Code)
	}
	return nil
}

// askWithBackups is how a student asks duoselect.
func (b browser) askWithBackups(s *student) error {
	return b.ask(s, selection{Teacher: s.wishes[0], Backups: s.wishes[1:]})
}

// askInTurn is how a student asks the usual design.
func (b browser) askInTurn(s *student) (err error) {
	for i := 0; err == nil && s.seat == "" && i < len(s.wishes); i++ {
		err = b.ask(s, selection{Student: s.id, Teacher: s.wishes[i]})
	}
	return err
}

func inOrder(steps ...func(browser, *student) error) func(browser, *student) error {
	return func(b browser, s *student) (err error) {
		for i := 0; err == nil && i < len(steps); i++ {
			err = steps[i](b, s)
		}
		return err
	}
}
