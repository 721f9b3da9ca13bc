package foreign_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/foreign"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/testenv/must"
)

func auditExports(teachers, selections string, seatStatuses ...string) (audit.Report, error) {
	return foreign.Audit(foreign.Exports{
		Teachers:     sheet.File{Name: "teachers.csv", Data: []byte(teachers)},
		Selections:   sheet.File{Name: "selections.csv", Data: []byte(selections)},
		SeatStatuses: seatStatuses,
	})
}

const twoTeachers = "工号,姓名,名额,剩余名额\nT1,王伟,1,0\nT2,李静,2,1\n"

func TestExportsOfOtherSystems(t *testing.T) {
	for name, test := range map[string]struct {
		teachers, selections string
		seatStatuses         []string
		found                string
		unchecked            []audit.Kind
	}{
		"refusals and withdrawals hold no seat": {teachers: twoTeachers,
			selections: "学号,导师工号,状态\n1,T1,已确认\n2,T1,已拒绝\n2,T2,已退选\n2,T2,已选\n3,,\n"},
		"every kind": {teachers: twoTeachers,
			selections: "student_id,teacher_id,status\n1,T1,selected\n2,T1,Confirmed\n2,T2,CONFIRMED\n3,T9,selected\n4,,selected\n",
			found:      "oversubscription T1 王伟, drift T1 王伟, duplicate 2, orphan 3, contradiction 4"},
		"teachers by name": {teachers: twoTeachers, selections: "学号,姓名,指导教师\n1,张三,王伟\n2,李四,李静\n3,赵五,\n4,钱六,无名\n",
			found: "orphan 4 钱六", unchecked: []audit.Kind{audit.Contradiction}},
		"a count of the selected": {teachers: "id,quota,已选人数\nT1,2,2\nT2,-1,0\n", selections: "sid,teacher,state\n1,T1,accepted\n",
			found: "oversubscription T2, drift T1"},
		"several students in a cell": {teachers: "工号,名额,已选\nT1,1,1\nT2,3,3\nT3,1,0\n", found: "oversubscription T1, drift T1",
			selections: "导师工号,学号,状态\nT1,2023001、2023002,已选\nT2,\"2023003(张三), 2023004 2023005\",已选\nT3,无,\n"},
		"one ID in two spellings": {teachers: twoTeachers, selections: "学号,导师工号,状态\nab1,t1,已选\nＡＢ１,T2,已选\n", found: "duplicate ab1"},
		"capacities only": {teachers: "id,capacity\nT1,1\n", selections: "student_id,teacher_id,status\n1,T1,selected\n",
			unchecked: []audit.Kind{audit.Drift}},
		"no numbers": {teachers: "id,name\nT1,王伟\n", selections: "student_id,teacher_id\n1,T1\n1,T1\n", found: "duplicate 1",
			unchecked: []audit.Kind{audit.Oversubscription, audit.Drift, audit.Contradiction}},
		"numbered statuses": {teachers: twoTeachers, selections: "学号,导师工号,状态\n1,T1,1\n2,T1,0\n2,T2,2\n", seatStatuses: []string{"1", "2"}},
	} {
		report, err := auditExports(test.teachers, test.selections, test.seatStatuses...)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var found []string
		for _, f := range report.Findings {
			found = append(found, fmt.Sprint(f.Kind, " ", f.Subject, f.Fix.Command, f.Otherwise.Command))
		}
		if got := strings.Join(found, ", "); got != test.found {
			t.Errorf("%s: found %q, want %q", name, got, test.found)
		}
		want := append([]audit.Kind{audit.JournalMismatch, audit.MissingRecord, audit.MissingKey}, test.unchecked...)
		for _, kind := range audit.Kinds {
			if _, skipped := report.Unchecked[kind]; skipped != slices.Contains(want, kind) {
				t.Errorf("%s: %s skipped: %v", name, kind, skipped)
			}
		}
	}
}

func TestAmbiguousExportsGetNoVerdict(t *testing.T) {
	const oneSeat = "学号,导师工号,状态\n1,T1,已选\n"
	for want, files := range map[string][]string{
		`hold a seat: "1", "待审核"; list all`: {twoTeachers, "学号,导师工号,状态\n1,T1,1\n2,T1,待审核\n3,T2,1\n"},
		`no row has the status "选了"`:        {twoTeachers, oneSeat, "选了"},
		`2 teachers are named "王伟"`:         {"工号,姓名\nT1,王伟\nT2,王伟\n", "学号,导师\n1,王伟\n"},
		`"李静" is not that of teacher "T1"`:  {twoTeachers, "学号,导师工号,导师姓名\n1,T1,李静\n"},
		"no names to match":                 {"工号,名额\nT1,1\n", "学号,导师\n1,王伟\n"},
		"no column names the teacher":       {twoTeachers, "学号,姓名\n1,张三\n"},
		`teacher "T1" is also at row 2`:     {"工号,名额\nT1,1\nT1,2\n", oneSeat},
		"not a whole number":                {"工号,名额\nT1,若干\n", oneSeat},
		"rounded by a spreadsheet":          {twoTeachers, "学号,导师工号\n2.02701E+11,T1\n"},
		"nothing to audit":                  {twoTeachers, "学号,导师工号\n"},
		"no student_id column":              {oneSeat, twoTeachers},
	} {
		if _, err := auditExports(files[0], files[1], files[2:]...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}

func TestWhatMayHoldSeatsIsNeverLeftUnreadInACleanAudit(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("补选")
	must.Succeed(t, errors.Join(err,
		book.SetSheetRow("Sheet1", "A1", &[]string{"学号", "导师工号"}), book.SetSheetRow("Sheet1", "A2", &[]string{"1", "T1"}),
		book.SetSheetRow("补选", "A1", &[]string{"学号", "导师工号"}), book.SetSheetRow("补选", "A2", &[]string{"2", "T1"}),
		book.SetSheetVisible("补选", false)))
	workbook, err := book.WriteToBuffer()
	must.Succeed(t, err)
	for want, selections := range map[string]string{
		`sheet "补选" is hidden`:             workbook.String(),
		`"学号（2）" looks like more students`: "导师工号,学号,学号（2）\nT1,1,2\n",
	} {
		report, err := auditExports("工号,名额\nT1,1\n", selections)
		if must.Succeed(t, err); !strings.Contains(report.Incomplete.String(), want) {
			t.Errorf("want %s, got %q", want, report.Incomplete)
		}
	}
}
