package web_test

import (
	"net/http"
	"testing"

	"github.com/duoselect/duoselect/selection"
)

func TestThePageDoesNotWaitOutTheCeilingOnRefusals(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, small).behindProxy(selectRoute)
	meddle(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "20000")
		w.WriteHeader(http.StatusTooManyRequests)
		_, _ = w.Write([]byte(`{"code":"rate_limited","message":"Too many refusals today."}`))
	})
	b := s.signIn(student(0))
	b.click(teacherButton(teacher(0)))
	b.see("#notice", "Too many refusals today.")

	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) })
	b.click(teacherButton(teacher(1)))
	b.seeState(selection.Selected)
	s.wantRecord(student(0), selection.Selected, teacher(1))
}
