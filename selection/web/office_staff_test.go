package web_test

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// newEmptySite serves what init makes.
func newEmptySite(t *testing.T) *site {
	s := &site{t: t, db: sqlitePath(t)}
	output, err := exec.Command(need.Duoselect(t), "init", "--db", s.db, "--zone", "Asia/Shanghai", "--title", "数学学院", "--json").Output()
	must.Succeed(t, err)
	var first office.SignIn
	must.Succeed(t, json.Unmarshal(output, &first))
	ready, _ := startProgram(t, nil, "--db", s.db, "--rate-limit", "1000/1s")
	s.url, s.codes = ready.URL, map[selection.Actor]string{selection.Office: first.Code}
	return s
}

func TestTheOfficeGoesFromAnEmptyCohortToItsFirstRound(t *testing.T) {
	t.Parallel()
	s := newEmptySite(t)
	b := s.signIn(selection.Office)
	b.see(".brand", "数学学院")
	b.look("empty")
	b.click("#start-rosters")
	b.until(`document.querySelector("#file-students")`)
	b.upload("#file-teachers", "工号,姓名,名额", "T1,陈静,2")
	b.upload("#file-students", "学号,姓名", "001,赵一")
	b.preview("#import", "This is a preview")
	b.applyPreview()

	b.open("/office")
	b.see("#first-run", "People without a code: 2")
	b.click("#start-codes")
	b.fill("[name=format]", "csv")
	b.preview("#codes", "赵一")
	b.look("preview")
	file := b.download(func() { b.click("#sheet [data-stamp]") })
	b.see("#sheet", "The codes in the file work now")
	b.look("arrived")
	newcomer := selection.Actor{Role: selection.RoleStudent, ID: "001"}
	s.wantCode(newcomer, codeIn(t, file, newcomer), true)

	b.open("/office")
	b.click("#start-round.primary")
	b.see("#create", "")
}

func TestAColleagueTakesOverFromTheSharedAccount(t *testing.T) {
	t.Parallel()
	s := newEmptySite(t)
	shared := s.signIn(selection.Office)
	shared.open("/office/staff")
	shared.fill("#add [name=name]", "王芳"+markup)
	shared.fill("#add [name=id]", "wang")
	shared.fill("#add [name=campus-id]", "2009012")
	shared.preview("#add", "Whoever signs on as 2009012")
	shared.click("#sheet [data-stamp]")
	shared.see("#new-code", "-")
	shared.look("added")
	wang := selection.Actor{Role: selection.RoleOffice, ID: "wang"}
	s.codes[wang] = evaluate[string](shared, `document.querySelector("#new-code").textContent`)

	old := s.client(selection.Office)
	if got := old.post("/office/staff/remove", "id=office"); !strings.Contains(got.body, "you cannot remove the account that you are using") {
		t.Errorf("removing oneself gives %d: %s", got.status, got.body)
	}
	b := s.signIn(wang)
	b.visit("page", "/office/staff")
	b.preview("[data-member=office] .remove", "Remove the staff account")
	b.applyPreview()
	if got := old.get("/office/staff"); got.status != http.StatusSeeOther {
		t.Errorf("the removed account's session gets %d", got.status)
	}
	b.visit("log", "/office/log")
	b.see("#steps li:nth-child(1)", "removed the staff account")
	b.see("#steps li:nth-child(1) .meta", "(wang)")
	b.see("#steps li:nth-child(3) .meta", "system user")
}
