package roster

import (
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection/sheet"
)

// The fields, by the names that --column knows them by.
const (
	fieldID          = "id"
	fieldName        = "name"
	fieldCapacity    = "capacity"
	fieldDepartment  = "department"
	fieldAreas       = "areas"
	fieldMajors      = "majors"
	fieldMajor       = "major"
	fieldGrade       = "grade"
	fieldStudent     = "student_id"
	fieldTeacher     = "teacher_id"
	fieldRank        = "rank"
	fieldFirstName   = "first_name"
	fieldLastName    = "last_name"
	fieldEmail       = "email"
	fieldStudentName = "student_name"
	fieldTeacherName = "teacher_name"
	fieldTopic       = "topic_id"
	fieldTopicTitle  = "topic_title"
	fieldChoices     = "choices"
	fieldTime        = "time"
	fieldMinimum     = "minimum"
	fieldType        = "type"
	fieldTypes       = "types"
	fieldClass       = "class"
	fieldTitle       = "title"
	fieldDescription = "description"
	fieldRole        = "role"
	fieldCode        = "code"
)

// headers splits a list of them. Underscores stand for spaces, which matching ignores.
func headers(list string) []string { return strings.Fields(list) }

var (
	studentIDHeaders = headers("学号 student_id student_number student_no 学生学号 学生编号 学生ID 學號 matriculation_number")
	teacherIDHeaders = headers(`工号 teacher_id staff_id 教师工号 导师工号 指导教师工号 职工号 教工号 教职工号 教师编号 导师编号 教师号 工號
		staff_number staff_no teacher_number teacher_no employee_id advisor_id supervisor_id`)
	capacityHeaders = headers(`名额 毕设人数 指标数量 最大出题数量 指标 指标数 名额数 招生名额 指导名额 指导人数 可带人数 可指导人数 限选人数
		人数上限 总名额 名额上限 名额合计 名額 capacity total_capacity total_seats seats quota places max_students`)
	topicIDHeaders     = headers("课题编号 topic_id 题目编号 选题编号 课题号 题号 课题ID 课题代码 topic_no topic_number topic_code project_id project_no project_code")
	titleHeaders       = headers("课题名称 title 题目名称 选题名称 论文题目 毕业论文题目 毕业设计题目 毕设题目 课题题目 标题 topic_title project_title topic_name project_name")
	teacherNameHeaders = headers("教师姓名 导师姓名 teacher_name 指导教师姓名 指导老师姓名 advisor_name supervisor_name")
	teacherWords       = headers("教师 导师 指导教师 指导老师 teacher advisor supervisor")
	firstNameHeaders   = headers("名 given_name given_names forename forenames")
	lastNameHeaders    = headers("姓 姓氏 surname family_name")
	majorsHeaders      = headers("招收专业 面向专业 指导专业 可带专业 可指导专业 适用专业 限选专业 招生专业")
	typeHeaders        = headers("学生类别 学生类型 培养类型 培养类别 学位类型 学位类别 招生类别 招生类型 student_type")
	emailHeaders       = headers("邮箱 电子邮箱 电子邮件 邮箱地址 电子邮件地址 邮件地址 联系邮箱 郵箱 email_address mail")
	plainIDHeaders     = headers("id 编号 账号")
)

var (
	splitName      = []string{fieldFirstName, fieldLastName}
	emailField     = sheet.Field{Name: fieldEmail, Several: true, Headers: emailHeaders}
	firstNameField = sheet.Field{Name: fieldFirstName, Several: true, Headers: firstNameHeaders}
	lastNameField  = sheet.Field{Name: fieldLastName, Several: true, Headers: lastNameHeaders}
)

var teacherSchema = sheet.Schema{
	Fields: []sheet.Field{
		{Name: fieldID, Required: true, Headers: teacherIDHeaders, Vague: plainIDHeaders},
		{Name: fieldName, Required: true, Instead: splitName, Headers: teacherNameHeaders, Vague: append(headers("姓名 name full_name 名字"), teacherWords...)},
		{Name: fieldCapacity, Headers: capacityHeaders, Vague: headers("人数 容量")},
		{Name: fieldMinimum, Headers: headers("最少人数 最低人数 最少名额 最低名额 人数下限 名额下限 下限 最少指导人数 最低指导人数 min min_students minimum_students minimum_load")},
		{Name: fieldDepartment, Headers: headers("系部 所在系部 系别 系 所在系 教研室 dept"),
			Vague: headers("院系 学院 所在学院 部门 单位 所在单位 school faculty")},
		{Name: fieldAreas, Headers: headers("研究方向 研究领域 research_areas research_area research_interests research"),
			Vague: headers("方向 area interests")},
		{Name: fieldMajors, Headers: majorsHeaders, Vague: ownMajorHeaders},
		emailField, firstNameField, lastNameField,
	},
	Open:    true,
	Foreign: studentIDHeaders,
}

// ownMajorHeaders on a teacher roster may be meant as the teacher's own subject.
var ownMajorHeaders = headers("专业 专业名称 所在专业 所属专业 專業 major")

var studentSchema = sheet.Schema{
	Fields: []sheet.Field{
		{Name: fieldID, Required: true, Headers: studentIDHeaders, Vague: plainIDHeaders},
		{Name: fieldName, Required: true, Instead: splitName, Headers: headers("学生姓名 student_name"), Vague: headers("姓名 name full_name 名字 学生 student")},
		{Name: fieldMajor, Headers: ownMajorHeaders, Vague: headers("majors programme program"), Hints: headers("方向 类 主修")},
		{Name: fieldGrade, Headers: headers("绩点 平均绩点 平均学分绩点 学分绩点 绩點 gpa grade_average grade_point_average"),
			Vague: headers("grade 平均分 平均成绩 加权平均分 加权成绩 成绩 average"), Hints: headers("越高越好 higher_is_better 加权 平均 weighted cumulative")},
		{Name: fieldRank, Several: true, Headers: headers("排名 名次 专业排名 班级排名 年级排名 成绩排名 综合排名 class_rank")},
		{Name: fieldType, Shared: true, Headers: typeHeaders, Fallback: headers("类别 类型")},
		{Name: fieldClass, Shared: true, Several: true, Headers: headers("班级 班级名称 所在班级 行政班 行政班级 班級")},
		emailField, firstNameField, lastNameField,
	},
	Foreign: slices.Concat(teacherIDHeaders, capacityHeaders),
}

var topicSchema = sheet.Schema{
	Fields: []sheet.Field{
		{Name: fieldID, Required: true, Headers: topicIDHeaders, Vague: headers("id 编号")},
		teacherFields[0], teacherFields[1],
		{Name: fieldTitle, Required: true, Headers: titleHeaders, Vague: headers("题目 课题 名称 topic project")},
		{Name: fieldCapacity, Required: true, Headers: append(headers("课题名额 可选人数 学生人数 所需人数"), capacityHeaders...), Vague: headers("人数 容量")},
		{Name: fieldDescription, Headers: headers("课题简介 题目简介 课题描述 课题说明 课题内容 简介 描述 summary abstract"), Vague: headers("主要内容 内容")},
		{Name: fieldMajors, Headers: majorsHeaders, Vague: ownMajorHeaders},
		{Name: fieldTypes, Headers: append(headers("面向类别 面向类型 适用类别 适用类型 面向学生类别 student_types"), typeHeaders...)},
	},
	Foreign: studentIDHeaders,
}

// quotaSchema has a row for each quota, or else a column for each type as a teachers' roster has.
var quotaSchema = sheet.Schema{
	Fields: []sheet.Field{
		{Name: fieldTeacher, Required: true, Instead: []string{fieldTeacherName}, Headers: teacherIDHeaders, Vague: teacherWords, Fallback: plainIDHeaders},
		{Name: fieldTeacherName, Headers: teacherNameHeaders, Vague: headers("姓名 name")},
		{Name: fieldType, Headers: typeHeaders, Vague: headers("类别 类型"), Fallback: ownMajorHeaders},
		{Name: fieldCapacity, Headers: capacityHeaders, Vague: headers("人数 容量")},
	},
	Foreign: studentIDHeaders,
	Open:    true,
}

var codeSchema = sheet.Schema{Fields: []sheet.Field{
	{Name: fieldID, Required: true},
	{Name: fieldRole, Required: true},
	{Name: fieldCode, Required: true},
	{Name: fieldName},
}}

// Fields lists what --column can name in the kind of file.
func (k Kind) Fields() []string {
	return map[Kind]sheet.Schema{Teachers: teacherSchema, Students: studentSchema, Topics: topicSchema, Quotas: quotaSchema, Choices: choiceSchema, Rankings: rankingSchema}[k].FieldNames()
}
