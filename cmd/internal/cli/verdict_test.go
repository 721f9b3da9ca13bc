package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestPublishWaitsForACleanAudit(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		admin, db := seatedCohort(t, url, 2)
		admin.types("round close", 0)
		storetest.Exec(t, db, "UPDATE choose_record SET teacher_id = 'T0001' WHERE student_id = 'S000001'")
		admin.stdin = "y\n"
		for _, flags := range []string{"", "--yes", "--dry-run"} {
			admin.types("round publish "+flags, 3, "journal_mismatch", "S000001 学生1", "duoselect reconcile --repair", "Nothing was published")
		}
		admin.types("round publish --yes --lang zh", 3, "与日志不符", "未公布")
		admin.types("round publish --yes --json", 3, `"applied": false`, `"verdict": "violated"`, `"fix": "duoselect reconcile --repair`)
		if storetest.Count(t, db, "SELECT COUNT(*) FROM choose_record WHERE status = 'CONFIRMED'") != 0 {
			t.Fatal("a refused publication confirmed a seat")
		}
		admin.types("reconcile --repair --evict --yes", 0)
		admin.types("round publish", 0, "Published")
		admin.types("reconcile", 0)
	})
}

func TestRepairThatStopsSaysWhatItDid(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		admin, db := seatedCohort(t, url, 2)
		storetest.Exec(t, db, "DELETE FROM choose_record WHERE student_id = 'S000004'")
		storetest.Exec(t, db, "UPDATE teacher SET remain = 0 WHERE id = 'T0001'")
		failRecount := "CREATE TRIGGER stop BEFORE UPDATE ON teacher BEGIN SELECT RAISE(ABORT, 'out of order'); END"
		if strings.HasPrefix(url, "mysql://") {
			failRecount = "CREATE TRIGGER stop BEFORE UPDATE ON teacher FOR EACH ROW SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'out of order'"
		}
		storetest.Exec(t, db, failRecount)
		admin.types("reconcile --repair --lang zh", 1, "S000004 学生4", "已完成并保留 1 步（原计划 2 步）", "out of order")
		admin.types("reconcile --repair", 1, "Steps done and kept: 0, of 1 planned", "out of order")
		storetest.Exec(t, db, "DROP TRIGGER stop")
		admin.types("reconcile --repair", 0)
	})
}

func TestOtherSystemIsNeverCleanWithoutCapacities(t *testing.T) {
	inFolderWith(t, map[string]string{
		"unnamed.csv": "工号,姓名,可带\nT1,王伟,1\nT2,李静,1\n",
		"blank.csv":   "工号,姓名,名额\nT1,王伟,\nT2,李静,1\n",
		"empty.csv":   "工号,姓名,名额\n",
		"on-t1.csv":   "学号,导师工号\n1,T1\n2,T1\n3,T1\n",
		"on-t2.csv":   "学号,导师工号\n1,T2\n2,T2\n3,T2\n",
		"twice.csv":   "学号,导师工号\n1,T1\n1,T2\n",
	})
	writeWorkbook(t, "sheets.xlsx", map[string][][]string{
		"数学系": {{"工号", "名额"}, {"T1", "1"}}, "物理系": {{"工号", "可带"}, {"T2", "1"}},
	})
	writeWorkbook(t, "counters.xlsx", map[string][][]string{
		"数学系": {{"工号", "名额", "剩余名额"}, {"T1", "3", "3"}}, "物理系": {{"工号", "名额"}, {"T2", "3"}},
	})
	writeWorkbook(t, "statuses.xlsx", map[string][][]string{
		"一班": {{"学号", "导师工号", "状态"}, {"1", "", "已确认"}}, "二班": {{"学号", "导师工号"}, {"2", "T2"}},
	})
	writeWorkbook(t, "classes.xlsx", map[string][][]string{
		"一班": {{"学号", "导师工号"}, {"1", "T1"}}, "二班": {{"学籍号", "导师工号"}, {"2", "T1"}},
	})
	writeWorkbook(t, "whole.xlsx", map[string][][]string{
		"导师": {{"工号", "名额"}, {"T1", "1"}}, "选择": {{"学号", "导师工号"}, {"1", "T1"}}, "说明": {{"每人一行"}, {"请勿改动表头"}},
	})
	const undetermined, failed, passed = `failures="0" errors="1"`, `failures="1" errors="0"`, `failures="0" errors="0"`
	for _, test := range []struct {
		teachers, rest string
		status         int
		junit, says    string
	}{
		{"unnamed.csv", "on-t1.csv", 1, undetermined, "--column teachers.capacity=HEADER"},
		{"unnamed.csv", "on-t1.csv --json", 1, undetermined, `"verdict": "undetermined"`},
		{"unnamed.csv", "on-t1.csv --lang zh", 1, undetermined, `没有名额列（表头为 "工号", "姓名", "可带"）`},
		{"unnamed.csv", "on-t1.csv --column teachers.remain=", 1, undetermined, "Verdict: undetermined"},
		{"unnamed.csv", "on-t1.csv --column teachers.capacity=可带", 3, failed, "oversubscription: 1"},
		{"unnamed.csv", "on-t1.csv --column teachers.capacity=", 0, passed, "not checked: --column leaves the capacity unread"},
		{"unnamed.csv", "twice.csv", 3, failed, "duplicate: 1"},
		{"blank.csv", "on-t1.csv", 1, undetermined, "the cell is empty"},
		{"empty.csv", "on-t1.csv", 1, undetermined, "nothing to audit"},
		{"on-t1.csv", "on-t1.csv", 1, undetermined, "is also at"},
		{"sheets.xlsx", "on-t2.csv", 1, undetermined, `sheet "物理系" has no capacity column`},
		{"sheets.xlsx", "on-t1.csv", 3, failed, "checked in part, 1 found"},
		{"whole.xlsx", "whole.xlsx --sheet teachers.导师", 0, passed, "Verdict: clean"},
		{"whole.xlsx", "classes.xlsx --sheet teachers.导师", 1, undetermined, `sheet "二班" looks like selections`},
		{"counters.xlsx", "on-t1.csv", 3, failed, "drift: 1"},
		{"counters.xlsx", "statuses.xlsx", 3, failed, "contradiction: 1"},
	} {
		line := "reconcile --junit audit.xml --teachers " + test.teachers + " --selections " + test.rest
		if printed := (auditor{t: t}).types(line, test.status, test.says); test.status != 0 && strings.Contains(printed, "clean") {
			t.Errorf("%s says clean:\n%s", line, printed)
		}
		wantInFile(t, "audit.xml", test.junit)
	}
	auditor{t: t}.types("reconcile --selections on-t1.csv", 2, "teachers")
}

func writeWorkbook(t *testing.T, path string, sheets map[string][][]string) {
	t.Helper()
	book := excelize.NewFile()
	for name, rows := range sheets {
		_, err := book.NewSheet(name)
		must.Succeed(t, err)
		for i, row := range rows {
			cell, err := excelize.CoordinatesToCellName(1, i+1)
			must.Succeed(t, err)
			must.Succeed(t, book.SetSheetRow(name, cell, &row))
		}
	}
	must.Succeed(t, book.SaveAs(path))
	must.Succeed(t, book.Close())
}

// inFolderWith moves the test to a new folder that holds these files.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		must.Succeed(t, os.WriteFile(name, []byte(content), 0o600))
	}
}
