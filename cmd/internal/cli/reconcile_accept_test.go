package cli_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestABreakStandsUntilTheOfficeAcceptsIt(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		admin, db := seatedCohort(t, url, 2)
		cohort, err := store.Open(t.Context(), url)
		must.Succeed(t, err)
		defer cohort.Close()
		storetest.Apply(t, cohort, storetest.ByTeacher(selection.Confirm, "T0000", "S000000"))
		storetest.Exec(t, db, "DELETE FROM journal WHERE student_id = 'S000000' AND action = 'select'")
		storetest.Exec(t, db, `UPDATE choose_record SET rejected_by = '["T0001"]' WHERE student_id = 'S000001'`)
		admin.types("reconcile", 3, "rows were deleted", "rejected by",
			"duoselect reconcile --accept S000000 --reason audit", "duoselect reconcile --accept S000001 --reason audit")
		admin.types("reconcile --lang zh", 3, "断点", "认可现状")

		admin.types("reconcile --accept S000000", 2, "reason")
		admin.types("reconcile --reason why", 2, "accept")
		admin.types("reconcile --accept S000000 --reason why --repair", 2)
		admin.types("reconcile --accept S000000 --reason=", 1, "give a reason")
		admin.types("reconcile --accept T0000 --reason why", 1, "no student")
		admin.types("reconcile --accept s000001 --reason agreed --json", 0, `"student_id": "S000001"`)
		admin.types("reconcile --repair --evict --yes", 3, "findings: 1")
		admin.types("reconcile --accept S000000 --reason backup-checked", 0, "Accepted")
		admin.types("reconcile --accept S000000 --reason twice", 1, "nothing to accept")
		admin.types("reconcile", 0, "Seats held: 3.")
		admin.types("history S000000", 0, "kept it as it was", "backup-checked")
		admin.types("history S000001", 0, "T0001", "agreed")

		storetest.Exec(t, db, "UPDATE choose_record SET status = 'SELECTED' WHERE student_id = 'S000004'")
		admin.types("reconcile --accept S000004 --reason why", 1, "cannot be kept as it is")
	})
}
