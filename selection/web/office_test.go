package web_test

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

func TestOfficeImportsARosterAndIssuesCodes(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	b := s.signIn(selection.Office)
	b.open("/office/rosters")
	b.upload("#file-students", "学号,姓名,专业", "N1,周新,数学", "N1,吴重,数学", "2.02701E+11,郑损,数学")
	b.preview("#import", "Problems to fix first: 2")
	b.see("#sheet", "row 4")
	b.click("#sheet [data-close]")

	b.upload("#file-students", "编号甲,姓名,专业", "N1,周新,数学", student(0).ID+",改名,软件工程")
	b.click("#file-students + details summary")
	b.fill("[name=students-columns]", "id=编号甲")
	b.preview("#import", "学生0 → 改名")
	s.wantCount(0, "student WHERE id = 'N1'")
	b.applyPreview()
	s.wantCount(2, "student WHERE name IN ('周新', '改名')")

	b.open("/office/codes")
	b.fill("[name=format]", "csv")
	b.preview("#codes", "This is a preview")
	file := b.download(func() { b.click("#sheet [data-stamp]") })
	issued := regexp.MustCompile(`student,N1,周新,(\S+)`).FindStringSubmatch(file)
	if issued == nil || strings.Count(file, "\n") != 2 {
		t.Fatalf("the file of codes is:\n%s", file)
	}
	newcomer := selection.Actor{Role: selection.RoleStudent, ID: "N1"}
	s.codes[newcomer] = issued[1]
	b.signIn(newcomer).see("h1", "周新")
}

func TestDemoIsThrownAwayAndLeavesTheRealDatabaseAlone(t *testing.T) {
	t.Parallel()
	temporary, database := t.TempDir(), sqlitePath(t)
	ready, process := startProgram(t, []string{"TMPDIR=" + temporary, "DUOSELECT_DB=" + database}, "--demo")
	s := &site{t: t, url: ready.URL, codes: map[selection.Actor]string{}}
	for _, in := range ready.SignIns {
		who := selection.Actor{Role: selection.Role(in.Role), ID: in.ID}
		s.codes[who] = in.Code
		if page := s.client(who).get("/" + in.Role); page.status != http.StatusOK || !strings.Contains(page.body, `id="rehearsal"`) {
			t.Errorf("the %s's page is %d:\n%s", in.Role, page.status, page.body)
		}
	}
	if len(s.codes) != 3 {
		t.Errorf("the sign-ins are %v", ready.SignIns)
	}
	must.Succeed(t, process.Stop(testTimeout))
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("the demo left %v", left)
	}
	if _, err := os.Stat(database); err == nil {
		t.Error("the demo created --db")
	}
}

func TestOverviewShowsAViolatedAudit(t *testing.T) {
	t.Parallel()
	db := sqlitePath(t)
	cohort := storetest.New(t, db, small)
	storetest.Exec(t, storetest.SQL(t, db), "UPDATE teacher SET remain = 9 WHERE id = ?", teacher(1).ID)
	b := serve(t, db, cohort, "--reconcile-every", "off").signIn(selection.Office)
	b.see("#audit", "Violated")
	b.see("#audit", teacher(1).ID)
}
