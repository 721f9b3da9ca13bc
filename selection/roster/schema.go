package roster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// The fields, by the names that --column knows them by.
const (
	fieldID         = "id"
	fieldName       = "name"
	fieldCapacity   = "capacity"
	fieldDepartment = "department"
	fieldAreas      = "areas"
	fieldMajors     = "majors"
	fieldMajor      = "major"
	fieldGrade      = "grade"
	fieldStudent    = "student_id"
	fieldTeacher    = "teacher_id"
	fieldRank       = "rank"
	fieldRole       = "role"
	fieldCode       = "code"
)

// headers splits a list of them. Underscores stand for spaces, which matching ignores.
func headers(list string) []string { return strings.Fields(list) }

var (
	studentIDHeaders = headers("学号 student_id student_number student_no 学生学号 学生编号 学生ID 學號 matriculation_number")
	teacherIDHeaders = headers(`工号 teacher_id staff_id 教师工号 导师工号 指导教师工号 职工号 教工号 教职工号 教师编号 导师编号 教师号 工號
		staff_number staff_no teacher_number teacher_no employee_id advisor_id supervisor_id`)
	capacityHeaders = headers(`名额 毕设人数 指标数量 最大出题数量 指标 指标数 名额数 招生名额 指导名额 指导人数 可带人数 可指导人数 限选人数
		人数上限 名額 capacity seats quota places max_students`)
	plainIDHeaders = headers("id 编号 账号")
)

var teacherSchema = sheet.Schema{
	Fields: []sheet.Field{
		{Name: fieldID, Required: true, Headers: teacherIDHeaders, Vague: plainIDHeaders},
		{Name: fieldName, Required: true, Headers: headers("教师姓名 导师姓名 teacher_name 指导教师姓名 advisor_name supervisor_name"),
			Vague: headers("姓名 name full_name 名字 教师 导师 指导教师 teacher advisor supervisor")},
		{Name: fieldCapacity, Required: true, Headers: capacityHeaders, Vague: headers("人数 容量")},
		{Name: fieldDepartment, Headers: headers("系部 所在系部 系别 系 所在系 教研室 dept"),
			Vague: headers("院系 学院 所在学院 部门 单位 所在单位 school faculty")},
		{Name: fieldAreas, Headers: headers("研究方向 研究领域 research_areas research_area research_interests research"),
			Vague: headers("方向 area interests")},
		{Name: fieldMajors, Headers: headers("招收专业 面向专业 指导专业 可带专业 可指导专业 适用专业 限选专业 招生专业"),
			Vague: ownMajorHeaders},
	},
	Foreign: studentIDHeaders,
}

// ownMajorHeaders on a teacher roster may be meant as the teacher's own subject.
var ownMajorHeaders = headers("专业 专业名称 所在专业 所属专业 專業 major")

var studentSchema = sheet.Schema{
	Fields: []sheet.Field{
		{Name: fieldID, Required: true, Headers: studentIDHeaders, Vague: plainIDHeaders},
		{Name: fieldName, Required: true, Headers: headers("学生姓名 student_name"), Vague: headers("姓名 name full_name 名字 学生 student")},
		{Name: fieldMajor, Headers: ownMajorHeaders, Vague: headers("majors programme program")},
		{Name: fieldGrade, Headers: headers("绩点 平均绩点 平均学分绩点 学分绩点 绩點 gpa grade_average grade_point_average"),
			Vague: headers("grade 平均分 平均成绩 加权平均分 加权成绩 成绩 average")},
	},
	Foreign: slices.Concat(teacherIDHeaders, capacityHeaders),
}

var (
	studentField = sheet.Field{Name: fieldStudent, Required: true, Headers: studentIDHeaders, Vague: headers("student 学生 id")}
	teacherField = sheet.Field{Name: fieldTeacher, Required: true, Headers: teacherIDHeaders, Vague: headers("teacher advisor supervisor 导师 教师")}
	rankField    = sheet.Field{Name: fieldRank, Required: true, Headers: headers("志愿顺序 志愿序号 志愿次序 第几志愿 排名 名次 排序 ranking"),
		Vague: headers("志愿 顺序 优先级 choice preference priority order")}
)

var rankingSchema = sheet.Schema{Fields: []sheet.Field{teacherField, studentField, rankField}}

// choiceSchema covers both layouts: a row for each choice, and a row for each
// student with a column for each choice.
var choiceSchema = func() sheet.Schema {
	fields := []sheet.Field{studentField, teacherField, rankField}
	fields[1].Required, fields[2].Required = false, false
	for i, name := range choiceFields {
		fields = append(fields, choiceField(name, i+1))
	}
	return sheet.Schema{Fields: fields}
}()

// choiceFields goes one past the longest list, so that a longer one is seen.
var choiceFields = func() []string {
	names := make([]string, selection.MaxChoices+1)
	for i := range names {
		names[i] = fmt.Sprintf("choice%d", i+1)
	}
	return names
}()

var (
	chineseNumerals = strings.Fields("一 二 三 四 五 六 七 八 九 十 十一 十二 十三 十四 十五 十六 十七 十八 十九 二十")
	englishOrdinals = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")
)

// choiceField prefers a column that says it has IDs to one that may have names.
func choiceField(name string, n int) sheet.Field {
	var bare []string
	for _, pattern := range headers("choice%d preference%d teacher%d rank%d %dst_choice %dnd_choice %drd_choice %dth_choice 志愿%d 第%d志愿 导师%d") {
		bare = append(bare, fmt.Sprintf(pattern, n))
	}
	if n <= len(chineseNumerals) {
		bare = append(bare, "第"+chineseNumerals[n-1]+"志愿", "志愿"+chineseNumerals[n-1])
	}
	if n <= len(englishOrdinals) {
		bare = append(bare, englishOrdinals[n-1]+"_choice")
	}
	field := sheet.Field{Name: name, Subquestion: true, Hints: headers("导师工号 teacher_ID")}
	for _, header := range bare {
		field.Headers = append(field.Headers, header+"工号", header+"导师工号", header+"教师工号", header+"_id")
		field.Vague = append(field.Vague, header, header+"导师")
	}
	return field
}

var codeSchema = sheet.Schema{Fields: []sheet.Field{
	{Name: fieldID, Required: true},
	{Name: fieldRole, Required: true},
	{Name: fieldCode, Required: true},
	{Name: fieldName},
}}

// Fields lists what --column can name in the kind of file.
func (k Kind) Fields() []string {
	return map[Kind]sheet.Schema{Teachers: teacherSchema, Students: studentSchema, Choices: choiceSchema, Rankings: rankingSchema}[k].FieldNames()
}
