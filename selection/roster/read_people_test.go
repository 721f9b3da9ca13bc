package roster

import (
	"bytes"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/testenv/need"
)

func text(content string) *sheet.File { return &sheet.File{Name: "f", Data: []byte(content)} }

// wantProblems checks that each problem, in order, has its part of want.
func wantProblems(t *testing.T, problems sheet.Problems, want ...string) {
	t.Helper()
	_ = problems.Err() // puts them in order
	if len(problems) != len(want) {
		t.Fatalf("want %d problems, got:\n%s", len(want), problems)
	}
	for i, problem := range problems {
		if got := problem.In(selection.English); !strings.Contains(got, want[i]) {
			t.Errorf("want %s\n got %s", want[i], got)
		}
		if got := problem.In(selection.Chinese); strings.Contains(got, "%!") {
			t.Errorf("badly formatted: %s", got)
		}
	}
}

func isNotOfColumns(note sheet.Problem) bool {
	return !strings.HasPrefix(note.Cause.String(), "these columns were not read")
}

func TestOfficeFiles(t *testing.T) {
	read := func(path string) Roster {
		file, err := sheet.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		if file.Name = filepath.Base(path); strings.Contains(file.Name, "teachers") {
			return Read(Files{Teachers: &file})
		}
		return Read(Files{Students: &file})
	}
	refusals := map[string][]string{
		"bad-students-duplicate-id.csv":   {`id.csv, row 26, column A "学号": the ID "031500001" is repeated: it is also at row 2`},
		"bad-students-rounded-id.csv":     {`id.csv, row 6, column A "学号": the ID "2.02701E+11" was rounded`},
		"bad-teachers-blank-capacity.csv": {`row 4, column C "毕设人数": the capacity is empty`, `row 5, column C "毕设人数": the capacity -1 is negative`},
		"bad-teachers-no-id-column.csv":   {`column.csv, row 1: no id column among "姓名", "毕设人数"`},
	}
	dir := filepath.Join(need.Data(t), "rosters")
	paths, _ := filepath.Glob(filepath.Join(dir, "*-*"))
	if len(paths) <= len(refusals) {
		t.Fatalf("%s has only %d rosters", dir, len(paths))
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			roster := read(path)
			wantProblems(t, roster.Problems, refusals[filepath.Base(path)]...)
			if kind, _, _ := strings.Cut(filepath.Base(path), "-"); kind != "bad" {
				teachers, students := roster.People()
				cleanTeachers, cleanStudents := read(filepath.Join(dir, kind+"-clean.csv")).People()
				if len(teachers)+len(students) == 0 || slices.ContainsFunc(roster.Notes, isNotOfColumns) ||
					!reflect.DeepEqual(teachers, cleanTeachers) || !reflect.DeepEqual(students, cleanStudents) {
					t.Errorf("got %v %v, with the notes %v", teachers, students, roster.Notes)
				}
			}
		})
	}
}

func TestValuesAsTyped(t *testing.T) {
	roster := Read(Files{Teachers: text("教师工号,姓名,最大出题数量（填数字）,所在系部,研究方向,招收专业\n" +
		"T1,甲,６人,数学系,\"图论\n组合\",软件工程、电气(中外/联合)/软件工程\n" +
		"T2,乙,8.0,,,不限\n" +
		"T3,丙,1.2E+01,,,\"Law, Maths\"\n" +
		"T4,丁,0,,,\"Politics, Philosophy; Law\"\n"), Students: text("Student No.;Full Name;GPA\nａ1;Zoë;3,85\nA 1;Li;85分\n12E4;Wu;-\n")})
	wantProblems(t, roster.Problems)
	teachers, students := roster.People()
	wantTeachers := []selection.Teacher{
		{ID: "T1", Name: "甲", Capacity: 6, Remain: 6, Department: "数学系", Areas: "图论 组合", Majors: []string{"软件工程", "电气(中外/联合)"}},
		{ID: "T2", Name: "乙", Capacity: 8, Remain: 8},
		{ID: "T3", Name: "丙", Capacity: 12, Remain: 12, Majors: []string{"Law", "Maths"}},
		{ID: "T4", Name: "丁", Majors: []string{"Politics, Philosophy", "Law"}},
	}
	wantStudents := []selection.Student{{ID: "ａ1", Name: "Zoë", Grade: new(3.85)}, {ID: "A 1", Name: "Li", Grade: new(85.0)}, {ID: "12E4", Name: "Wu"}}
	if !reflect.DeepEqual(teachers, wantTeachers) || !reflect.DeepEqual(students, wantStudents) {
		t.Errorf("got %+v\n%+v", teachers, students)
	}
}

func TestDamagedIDsAreRefused(t *testing.T) {
	for ids, want := range map[string][]string{
		"2.02701E+11 2E+11":                     {"rounded", "rounded"},
		"31500001.0 \"31,500,002\"":             {"rewritten as a number", "rewritten as a number"},
		"2-Jan 1月2日 2027/1/2":                   {"date", "date", "date"},
		"#N/A ####":                             {"error value", "error value"},
		"'007":                                  {"apostrophe"},
		"a\u200bb":                              {"invisible"},
		strings.Repeat("x", 65):                 {"longer than 64"},
		"031500001 31500002":                    {`row 3, column A "id": the ID "31500002" has lost its leading zeros`},
		"202701000123456000 202701000123457000": {"after the 15th", "after the 15th"},
		// These only look like it.
		"03001 1234 2027-01 3.1":                nil,
		"202701000123456000 202701000123456001": nil,
	} {
		t.Run(ids, func(t *testing.T) {
			wantProblems(t, Read(Files{Students: text("id,name\n" + strings.ReplaceAll(ids, " ", ",x\n") + ",x\n")}).Problems, want...)
		})
	}
}

func TestEveryProblemIsListedAtOnce(t *testing.T) {
	students := text("学号,姓名,绩点\n1,???,优\n")
	students.Name = "g"
	roster := Read(Files{Teachers: text("工号,姓名,名额\n1,,2.5\n,乙,1.000\n1,#REF!,9999999\n4," + strings.Repeat("长", 201) + ",1\n"), Students: students})
	wantProblems(t, roster.Problems,
		`row 2, column B "姓名": the name is empty`, `row 2, column C "名额": "2.5" is not a whole number`,
		`row 3, column A "工号": the ID is empty`, `"1.000" is not a whole number`,
		`"1" is repeated: it is also at row 2`, "error value", "above the limit", "longer than 200",
		`g, row 2, column B "姓名": "???" lost its characters`, `"优" is not a grade average`)
}

func TestDoubtfulColumnsAreNoted(t *testing.T) {
	roster := Read(Files{Teachers: text("工号,姓名,名额,所在专业\n1,甲,2,法学\n"), Students: text("序号,学号,姓名,所学方向\n1,1,乙,法学\n")})
	wantProblems(t, roster.Notes, `not read: "序号", "所学方向"`, "read as the only majors")
}

func TestTemplatesImportOnceFilledIn(t *testing.T) {
	for _, lang := range []selection.Lang{selection.English, selection.Chinese} {
		for _, write := range []sheet.Writer{sheet.WriteCSV, sheet.WriteXLSX} {
			filled := func(kind Kind, cells ...string) *sheet.File {
				table, data := Template(kind, lang), new(bytes.Buffer)
				table.Rows = [][]string{cells}
				if err := write(data, table); err != nil {
					t.Fatal(err)
				}
				return text(data.String())
			}
			roster := Read(Files{Teachers: filled(Teachers, "01", "甲", "3", "系", "方向", "法学", "1", "a@example.edu"), Students: filled(Students, "02", "乙", "法学", "3.5", "学硕", "一班", "b@example.edu"),
				Topics: filled(Topics, "P1", "01", "题", "2", "简介", "法学", "学硕"), Quotas: filled(Quotas, "01", "学硕", "2")})
			lists := ReadLists(filled(Choices, "02", "01", "03", "04"), filled(Rankings, "01", "02", "1")).Among(Roster{})
			wantProblems(t, slices.Concat(roster.Problems, roster.Notes, lists.Problems, lists.Notes))
			teacher, student := roster.Teachers[0], roster.Students[0]
			got := []any{teacher.Department, teacher.Areas, teacher.Majors[0], student.Major, *student.Grade, spell(lists.Choices), spell(lists.Rankings),
				teacher.Minimum, teacher.Email, student.Type, student.Class, student.Email, roster.Topics[0].Description, roster.Topics[0].Types[0], roster.Quotas[0].Capacity}
			if want := []any{"系", "方向", "法学", "法学", 3.5, "02:01,03,04", "01:02", 1, "a@example.edu", "学硕", "一班", "b@example.edu", "简介", "学硕", 2}; !slices.Equal(got, want) {
				t.Errorf("%s: got %v", lang, got)
			}
		}
	}
}

func TestCodesReadBack(t *testing.T) {
	want := []AccessCode{{Actor: selection.Actor{Role: selection.RoleStudent, ID: "-a"}, Name: "=甲", Code: "0123-4567-89AB"}}
	var data bytes.Buffer
	if err := sheet.WriteCSV(&data, CodeTable(want)); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadCodes(*text(data.String())); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := ReadCodes(*text("role,id,code\nSECRET,1,\n")); err == nil || strings.Contains(err.Error(), "SECRET") {
		t.Errorf("got %v", err)
	}
}
