// Package foreign audits the exported tables of another selection system.
package foreign

import (
	"cmp"
	"slices"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// Exports are two tables from another selection system.
type Exports struct {
	Teachers, Selections sheet.File
	// SeatStatuses, if given, are the only status values that hold a seat.
	SeatStatuses []string
}

var (
	teacherIDHeaders   = []string{"tid", "teacher no", "advisor id", "supervisor id", "tutor id", "staff id", "工号", "教师工号", "导师工号", "教工号", "职工号", "教师编号", "导师编号", "教师号", "导师ID", "教师ID"}
	teacherNameHeaders = []string{"导师姓名", "教师姓名", "advisor name", "supervisor name", "tutor name"}
	teacherHeaders     = []string{"teacher", "advisor", "supervisor", "tutor", "导师", "教师", "指导教师", "指导老师", "所选导师"}

	teachersSchema = sheet.Schema{
		Fields: []sheet.Field{
			{Name: "teacher_id", Headers: teacherIDHeaders, Vague: []string{"id", "编号"}, Required: true},
			{Name: "teacher_name", Headers: teacherNameHeaders, Vague: append([]string{"name", "姓名"}, teacherHeaders...)},
			{Name: "capacity", Headers: []string{"quota", "max students", "名额", "总名额", "招生名额", "指导名额", "名额上限", "人数上限", "可带人数", "可指导人数", "限选人数", "容量"}, Vague: []string{"seats", "limit", "max", "上限"}},
			{Name: "remain", Headers: []string{"remaining", "remaining seats", "seats left", "剩余名额", "剩余人数", "剩余", "余量"}, Vague: []string{"available", "left"}},
			{Name: "held", Headers: []string{"seats held", "selected count", "已选人数", "已招人数", "已带人数", "已选", "已占名额"}, Vague: []string{"selected", "taken", "enrolled"}},
		},
		Foreign: []string{"student_id", "学号"},
	}
	selectionsSchema = sheet.Schema{Fields: []sheet.Field{
		{Name: "student_id", Headers: []string{"sid", "student no", "student number", "学号", "学生学号", "学生编号", "学生ID"}, Vague: []string{"student"}, Required: true},
		{Name: "student_name", Headers: []string{"学生姓名"}, Vague: []string{"name", "姓名", "学生"}},
		{Name: "teacher_id", Headers: teacherIDHeaders},
		{Name: "teacher_name", Headers: teacherNameHeaders, Vague: teacherHeaders},
		{Name: "status", Headers: []string{"state", "状态", "选择状态", "双选状态", "审核状态", "确认状态"}, Vague: []string{"result", "结果", "审核结果"}},
	}}
)

// Audit audits another system's tables. The report says which checks
// their columns do not allow, and warns of what was left unread.
func Audit(exports Exports) (audit.Report, error) {
	teachers, err := sheet.Read(exports.Teachers, teachersSchema)
	if err != nil {
		return audit.Report{}, err
	}
	selections, err := sheet.Read(exports.Selections, selectionsSchema)
	if err != nil {
		return audit.Report{}, err
	}
	r := exportReader{
		Snapshot: &audit.Snapshot{Foreign: true, Unchecked: needingDatabase()},
		statuses: statusReader{seatStatuses: exports.SeatStatuses},
		rowOf:    map[selection.TeacherID]sheet.Row{}, named: map[string][]selection.TeacherID{},
		teacherIDs: selection.Spellings{}, listed: map[string]selection.StudentID{},
	}
	r.requireRows(exports.Teachers, teachers)
	r.requireRows(exports.Selections, selections)
	for _, row := range teachers.Rows {
		r.addTeacher(row)
	}
	r.byTeacher = slices.ContainsFunc(selections.Rows, func(row sheet.Row) bool { return len(sheet.SplitIDs(row.Get("student_id"))) > 1 })
	for _, row := range selections.Rows {
		if !r.addSelection(row) {
			break
		}
	}
	if err := append(r.problems, r.statuses.problems(exports.Selections.Name)...).Err(); err != nil {
		return audit.Report{}, err
	}
	report := audit.Audit(r.Snapshot)
	report.Findings = slices.DeleteFunc(report.Findings, r.lacksColumnsFor)
	report.Unchecked, report.Incomplete = coverage(exports.Teachers, teachers.Rows, selections.Rows)
	if report.Incomplete.IsZero() {
		report.Incomplete = leftUnread(exports.Selections, teachers, selections)
	}
	notes := slices.Concat(teachers.Notes, selections.Notes)
	for _, s := range slices.Concat(teachers.Sheets, selections.Sheets) {
		s.NoteUnread(&notes, nil)
	}
	for _, note := range notes {
		report.Warnings = append(report.Warnings, audit.Warning{Kind: "unread", Message: selection.Worded(note.In)})
	}
	return report, nil
}

type exportReader struct {
	*audit.Snapshot
	statuses   statusReader
	rowOf      map[selection.TeacherID]sheet.Row
	named      map[string][]selection.TeacherID
	teacherIDs selection.Spellings
	// listed has the first spelling of each student's ID, by its key.
	listed map[string]selection.StudentID
	// byTeacher says that a row may name several students, and so may name none.
	byTeacher bool
	problems  sheet.Problems
}

func (r *exportReader) requireRows(file sheet.File, table sheet.Table) {
	if len(table.Rows) == 0 {
		r.problems = append(r.problems, sheet.Place{File: file.Name}.Problem(
			"there are no rows under the header, so nothing to audit; export the table again"))
	}
}

func (r *exportReader) isID(id string, at sheet.Place) bool {
	problem, damaged := sheet.IDProblemAt(id, at)
	if damaged {
		r.problems.Add(problem)
	}
	return !damaged
}

func (r *exportReader) count(row sheet.Row, field string) int {
	if !row.Has(field) {
		return 0
	}
	n, problem := sheet.Count(row, field)
	if problem != nil {
		r.problems = append(r.problems, *problem)
	}
	return n
}

func (r *exportReader) addTeacher(row sheet.Row) {
	id := row.Get("teacher_id")
	ok := r.isID(id, row.At("teacher_id"))
	t := selection.Teacher{ID: selection.TeacherID(id), Name: row.Get("teacher_name"), Capacity: r.count(row, "capacity")}
	if row.Has("remain") {
		t.Remain = r.count(row, "remain")
	} else {
		t.Remain = t.Capacity - r.count(row, "held")
	}
	if earlier, repeated := r.teacherIDs.Find(id); repeated && ok {
		first := r.rowOf[selection.TeacherID(earlier)]
		r.problems = append(r.problems, row.At("teacher_id").Problem(
			"teacher %s is also at %s; keep one row for each teacher", sheet.Quote(id), first.At("").Beside(row.At(""))))
		return
	}
	name := selection.NameKey(t.Name)
	r.rowOf[t.ID], r.named[name] = row, append(r.named[name], t.ID)
	r.teacherIDs.Add(id)
	r.Teachers = append(r.Teachers, t)
}

// addSelection keeps only rows that claim a seat: other systems also keep a
// row for each refusal and withdrawal. It reports whether to read on.
func (r *exportReader) addSelection(row sheet.Row) bool {
	if !row.Has("teacher_id") && !row.Has("teacher_name") {
		r.problems = append(r.problems, sheet.Place{File: row.Layout.File, Sheet: row.Layout.Sheet}.Problem(
			"no column names the teacher; say which does with --column teacher_id=HEADER"))
		return false
	}
	if !row.Has("teacher_id") && r.cannotMatch(row.Get("teacher_name")) {
		r.problems = append(r.problems, row.At("teacher_name").Problem(
			"%s is no teacher's ID, and the teachers have no names to match; add a column of IDs here or of names there", sheet.Quote(row.Get("teacher_name"))))
		return false
	}
	students := r.studentsOf(row)
	hasTeacher := cmp.Or(row.Get("teacher_id"), row.Get("teacher_name")) != ""
	if len(students) > 0 && r.statuses.holdsSeat(row, hasTeacher) {
		teacher := r.teacherOf(row)
		for _, student := range students {
			r.Records = append(r.Records, selection.Record{Student: student, State: selection.Selected, Teacher: teacher})
		}
	}
	return true
}

// studentsOf returns the one or more students in a row, each by the first spelling of their ID.
func (r *exportReader) studentsOf(row sheet.Row) (students []selection.StudentID) {
	if r.byTeacher && sheet.SaysNothing(row.Get("student_id")) {
		return nil
	}
	ids := sheet.SplitIDs(row.Get("student_id"))
	for _, id := range ids {
		r.isID(id, row.At("student_id"))
		key := selection.IDKey(id)
		if _, seen := r.listed[key]; !seen {
			student := selection.Student{ID: selection.StudentID(id)}
			if len(ids) == 1 {
				student.Name = row.Get("student_name")
			}
			r.listed[key], r.Students = student.ID, append(r.Students, student)
		}
		students = append(students, r.listed[key])
	}
	return students
}

// cannotMatch reports whether a name was given although no teacher has one.
func (r *exportReader) cannotMatch(name string) bool {
	_, isID := r.teacherIDs.Find(name)
	return name != "" && !isID && len(r.named[""]) == len(r.Teachers)
}

// teacherOf goes by name only where the row has no ID. A teacher who is not known stays as written.
func (r *exportReader) teacherOf(row sheet.Row) selection.TeacherID {
	written, name := row.Get("teacher_id"), row.Get("teacher_name")
	if written == "" {
		switch ids := r.named[selection.NameKey(name)]; {
		case name == "" || len(ids) == 0:
			written = name // a column headed "teacher" may hold IDs
		case len(ids) > 1:
			r.problems.Add(row.At("teacher_name").Problem("%d teachers are named %s; add a column with the teacher's ID", len(ids), sheet.Quote(name)))
			fallthrough
		default:
			return ids[0]
		}
	} else {
		r.isID(written, row.At("teacher_id"))
	}
	id, known := r.teacherIDs.Find(written)
	if !known {
		return selection.TeacherID(written)
	}
	if stored := r.rowOf[selection.TeacherID(id)].Get("teacher_name"); name != "" && name != written && stored != "" && !selection.NamesAgree(name, stored) {
		r.problems.Add(row.At("teacher_name").Problem(
			"the name %s is not that of teacher %s, who is %s; correct the name or the ID", sheet.Quote(name), sheet.Quote(id), sheet.Quote(stored)))
	}
	return selection.TeacherID(id)
}

// Fields names the columns that can be read from each table.
func Fields() (teachers, selections []string) {
	return teachersSchema.FieldNames(), selectionsSchema.FieldNames()
}
