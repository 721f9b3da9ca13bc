package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestPageRefusesToPublishWhileTheAuditIsViolated(t *testing.T) {
	t.Parallel()
	need.Databases(t, func(t *testing.T, db string) {
		s := serve(t, db, storetest.New(t, db, small), "--reconcile-every", "off")
		s.apply(storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
		s.closeRound()
		c := s.client(selection.Office)
		agreed := c.stamped("/office/round/publish", "")
		storetest.Exec(t, storetest.SQL(t, db), "UPDATE teacher SET remain = 99 WHERE id = ?", teacher(1).ID)
		for _, form := range []string{agreed, ""} {
			for lang, refusal := range map[string]string{"en": "Nothing was published", "zh": "未公布"} {
				got := c.post("/office/round/publish", form, "Accept-Language", lang)
				for _, want := range []string{refusal, teacher(1).ID, audit.RepairFix.Label.In(selection.Lang(lang))} {
					if got.status != http.StatusConflict || !strings.Contains(got.body, want) {
						t.Errorf("want %q in a refusal, got %d:\n%s", want, got.status, got.body)
					}
				}
			}
		}
		s.wantCount(0, "selection_round WHERE status = 'published'")
	})
}
