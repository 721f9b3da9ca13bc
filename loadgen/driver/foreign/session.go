package foreign

import (
	"net/http/cookiejar"
	"net/url"
	"sync"

	"github.com/duoselect/duoselect/loadgen/plan"
)

// A session is one student's browser, which all their tabs share.
type session struct {
	cookies *cookiejar.Jar

	mu       sync.Mutex
	captured map[captureKey]string
}

// A captureKey files a value under the teacher it is about, such as the ID of a
// selection to withdraw. What sign-in captures is about plan.Nobody.
type captureKey struct {
	name    string
	teacher plan.Teacher
}

func newSession() *session {
	jar, _ := cookiejar.New(nil) // it never fails
	return &session{cookies: jar, captured: map[captureKey]string{}}
}

func (s *session) get(key captureKey) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.captured[key]
}

func (s *session) set(key captureKey, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.captured[key] = value
}

// cookie returns a cookie's value as a page's script would use it.
func (s *session) cookie(site *url.URL, name string) string {
	for _, cookie := range s.cookies.Cookies(site) {
		if cookie.Name != name {
			continue
		}
		if value, err := url.PathUnescape(cookie.Value); err == nil {
			return value
		}
		return cookie.Value
	}
	return ""
}
