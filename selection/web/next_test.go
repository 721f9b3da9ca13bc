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

func TestAWarningOffersItsNextStepAsAButton(t *testing.T) {
	t.Parallel()
	s := newClass(t, sqlitePath(t))
	b := s.signIn(selection.Office)
	b.createRound(selection.Rush)
	b.takeStep("#close", "Spring")
	b.preview("#publish", "“Place and fill” seats them")
	b.preview("#sheet .next-steps", "Filled")
	s.wantCount(0, "choose_record WHERE status = 'CONFIRMED'")
	b.applyPreview()
	s.wantCount(6, "choose_record WHERE status = 'CONFIRMED'")
}

func TestARefusalLinksToAFormThatTheOpenPageLacks(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	b := s.signIn(selection.Office)
	b.open("/office/round")
	s.editRound(func(r *selection.Round) { r.Status = selection.Cancelled })
	b.preview("#close", "start another with “Create a round”")
	b.click("#sheet .next-steps a")
	b.see("#create", "Create a round")
}

func TestAFindingOffersTheFixThatTheOfficeCanMake(t *testing.T) {
	t.Parallel()
	db := sqlitePath(t)
	s := serve(t, db, storetest.New(t, db, small), "--reconcile-every", "off")
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
	storetest.Exec(t, storetest.SQL(t, db), "UPDATE teacher SET capacity = 0, remain = -1 WHERE id = ?", teacher(0).ID)
	b := s.signIn(selection.Office)
	b.see("#audit", "Violated")
	b.takeStep("#audit .next-steps", teacher(0).ID)
	s.wantCount(1, "teacher WHERE id = ? AND capacity = 1 AND remain = 0", teacher(0).ID)
}

func TestAProblemInAFileNamesTheFieldAndNotTheFlag(t *testing.T) {
	t.Parallel()
	b := newSite(t, small).signIn(selection.Office)
	b.open("/office/rosters")
	b.upload("#file-students", "编号甲,姓名,专业", "N1,周新,数学")
	b.preview("#import", "“Headers, a line each” (id=HEADER)")
	b.until(`!document.body.textContent.includes("--")`)
}

func TestEveryNextStepLeadsToAPreviewOrAForm(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("../next_steps.go")
	must.Succeed(t, err)
	targets := regexp.MustCompile(`(Preview|Page): "([^"#]+)#?([^"]*)"`).FindAllStringSubmatch(string(source), -1)
	if len(targets) == 0 {
		t.Fatal("no step was found")
	}
	ranked := small
	ranked.Mode = selection.Ranked
	running, fresh := newSite(t, ranked).client(selection.Office), newClass(t, sqlitePath(t)).client(selection.Office)
	for _, target := range targets {
		kind, address, id := target[1], target[2], target[3]
		if kind == "Preview" {
			if got := running.post(address, ""); got.status != http.StatusOK && got.status != http.StatusConflict {
				t.Errorf("%s answers %d", address, got.status)
			}
		} else if got := running.get(address); got.status != http.StatusOK || !strings.Contains(got.body+fresh.get(address).body, `id="`+id) {
			t.Errorf("%s answers %d, or has no %q", address, got.status, id)
		}
	}
}
