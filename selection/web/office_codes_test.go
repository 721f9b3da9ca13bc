package web_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

func codeIn(t *testing.T, file string, who selection.Actor) string {
	t.Helper()
	found := regexp.MustCompile(string(who.Role) + "," + who.ID + `,[^,]*,(\S+)`).FindStringSubmatch(file)
	if found == nil {
		t.Fatalf("%v has no code in:\n%s", who, file)
	}
	return found[1]
}

func (s *site) wantCode(who selection.Actor, code string, works bool) {
	s.t.Helper()
	body := `{"role":"` + string(who.Role) + `","id":"` + who.ID + `","code":"` + code + `"}`
	if got := (client{site: s}).do(http.MethodPost, api.Prefix+"sessions", body); (got.status == http.StatusOK) != works {
		s.t.Errorf("signing %v in gives %d, though the code should work: %t", who, got.status, works)
	}
}

func (b *tab) previewEveryonesCodes() {
	b.t.Helper()
	b.open("/office/codes")
	b.click("[name=who][value=all]")
	b.fill("[name=format]", "csv")
	b.preview("#codes", "Codes that will stop working")
}

func TestAFileOfCodesThatIsCutShortChangesNothing(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, small).behindProxy("/office/codes")
	b := s.signIn(selection.Office)
	b.previewEveryonesCodes()
	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		whole := httptest.NewRecorder()
		server.ServeHTTP(whole, r)
		for name, values := range whole.Header() {
			w.Header()[name] = values
		}
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
	})
	b.click("#sheet [data-stamp]")
	b.see("#notice", "no code was changed")
	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) })
	s.wantCode(student(0), s.codes[student(0)], true)

	b.open("/office/codes")
	b.see("#pending", "the earlier ones still do")
	b.preview("#drop", "Discard the file?")
	b.applyPreview()
	s.wantCount(0, "pending_code")
	s.wantCode(student(0), s.codes[student(0)], true)
}

func TestAFileOfCodesOutlivesAReloadAndNeverHasTheReadersOwn(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, small).behindProxy("/office/codes/use")
	b := s.signIn(selection.Office)
	b.previewEveryonesCodes()
	meddle(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) })
	file := b.download(func() { b.click("#sheet [data-stamp]") })
	b.see("#sheet", "may not work yet")
	s.wantCode(student(0), s.codes[student(0)], true)
	if strings.Contains(file, "office") {
		t.Errorf("the office replaces its own code:\n%s", file)
	}

	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) })
	b.open("/office/codes")
	b.preview("#use", "saved on this computer")
	b.applyPreview()
	b.see("#files", "Put to use")
	s.wantCode(student(0), s.codes[student(0)], false)
	s.wantCode(student(0), codeIn(t, file, student(0)), true)
	s.wantCode(selection.Office, s.codes[selection.Office], true)

	b.click("[name=who][value=named]")
	b.fill("[name=ids]", student(1).ID)
	b.preview("#codes", "学生1")
	b.click("#sheet [data-close]")
	b.fill("[name=ids]", "office")
	b.preview("#codes", "you cannot replace the code that you are signed in with")
}
