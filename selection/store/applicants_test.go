package store_test

import (
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	. "github.com/duoselect/duoselect/selection/store/storetest" //nolint:revive // reads as this package's own vocabulary
	"github.com/duoselect/duoselect/testenv/need"
)

func TestApplicantsArePagedByTheCoveringIndex(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := New(t, url, Cohort{Teachers: 50, Students: 1000, Capacity: 20})
		var commands []*selection.Command
		for i := range 1000 {
			commands = append(commands, ByStudent(selection.Select, Student(i), Teacher(i%50)))
		}
		Apply(t, s, commands...)

		explain, covering, sorting := "EXPLAIN QUERY PLAN ", "USING COVERING INDEX choose_record_teacher", "B-TREE"
		if s.IsMySQL() {
			explain, covering, sorting = "EXPLAIN FORMAT=JSON ", `"key": "choose_record_teacher"`, `"using_filesort": true`
		}
		query := strings.NewReplacer("teacher_id = ?", "teacher_id = 'T0007'", "status = ?", "status = 'SELECTED'",
			"> ?", "> 'S000100'", "LIMIT ?", "LIMIT 5").Replace(store.ApplicantPageQuery)
		var plan string
		columns := []any{&plan}
		if !s.IsMySQL() {
			columns = []any{new(int), new(int), new(int), &plan}
		}
		if err := SQL(t, url).QueryRowContext(t.Context(), explain+query).Scan(columns...); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(plan, covering) || strings.Contains(plan, sorting) || (s.IsMySQL() && !strings.Contains(plan, `"using_index": true`)) {
			t.Errorf("the plan is %s", plan)
		}

		page := read(t, s, func(snap *store.Snapshot) ([]store.Applicant, error) {
			return snap.Applicants(Teacher(7), selection.Selected, Student(100), 5)
		})
		if len(page) != 5 || page[0].Student.Name != "学生107" || page[4].Record.Student != Student(307) {
			t.Errorf("the page is %+v", page)
		}
	})
}
