package office_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestNothingIsPublishedUnaudited(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s, db := storetest.New(t, url, storetest.Cohort{Teachers: 2, Students: 2, Capacity: 1}), storetest.SQL(t, url)
		storetest.Apply(t, s, storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
		unaudited := office.New(s, time.Now)
		_, err := unaudited.Do(t.Context(), office.CloseRound{}, "")
		must.Succeed(t, err)
		if _, err := unaudited.Do(t.Context(), office.PublishRound{}, ""); err == nil {
			t.Fatal("an office without an audit published")
		}

		// This damage leaves the preview's stamp as it was.
		o := unaudited.WithAudit(audit.RequireClean)
		preview, err := o.Preview(t.Context(), office.PublishRound{})
		must.Succeed(t, err)
		storetest.Exec(t, db, "UPDATE teacher SET remain = 5")
		_, err = o.Do(t.Context(), office.PublishRound{}, preview.Stamp)
		if _, violated := errors.AsType[*audit.ViolatedError](err); !violated {
			t.Fatalf("damage after the preview gave %v", err)
		}
		if storetest.Count(t, db, "SELECT COUNT(*) FROM choose_record WHERE status = 'CONFIRMED'") != 0 {
			t.Fatal("a refused publication confirmed a seat")
		}
	})
}

func TestRowsCannotBeEditedBetweenTheAuditAndPublishing(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s, byHand := storetest.New(t, url, storetest.Cohort{Teachers: 2, Students: 2, Capacity: 1}), storetest.SQL(t, url)
		byHand.SetMaxOpenConns(1)
		edits := []string{"SELECT 1 FROM choose_record WHERE student_id = 'S000001' FOR UPDATE NOWAIT", "SELECT 1 FROM teacher WHERE id = 'T0001' FOR UPDATE NOWAIT"}
		if !s.IsMySQL() {
			storetest.Exec(t, byHand, "PRAGMA busy_timeout = 0")
			edits = []string{"UPDATE teacher SET remain = 5"}
		}
		o := office.New(s, time.Now).WithAudit(func(*store.Snapshot) ([]selection.Text, error) {
			for _, edit := range edits {
				if _, err := byHand.ExecContext(t.Context(), edit); err == nil || !strings.Contains(strings.ToLower(err.Error()), "lock") {
					t.Errorf("%s: got %v, want it to meet a lock", edit, err)
				}
			}
			return []selection.Text{selection.Verbatim("audited")}, nil
		})
		_, err := o.Do(t.Context(), office.CloseRound{}, "")
		must.Succeed(t, err)
		plan, err := o.Do(t.Context(), office.PublishRound{}, "")
		if err != nil || !strings.Contains(warned(plan), "audited") {
			t.Errorf("got %v with the warnings %v, want the audit's among them", err, plan.Warnings)
		}
	})
}
