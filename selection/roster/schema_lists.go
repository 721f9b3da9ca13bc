package roster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

var (
	// studentFields say whose a list is. Names and addresses check an ID, or stand in for one.
	studentFields = []sheet.Field{
		{Name: fieldStudent, Required: true, Instead: []string{fieldStudentName, fieldName, fieldEmail},
			Headers: studentIDHeaders, Vague: headers("student 学生 username 用户名 id_number"), Fallback: headers("id")},
		{Name: fieldStudentName, Headers: headers("学生姓名")},
		{Name: fieldName, Several: true, Headers: headers("姓名 full_name 名字 name1 name2")},
		{Name: fieldFirstName, Several: true, Headers: firstNameHeaders},
		{Name: fieldLastName, Several: true, Headers: lastNameHeaders},
		{Name: fieldEmail, Several: true, Headers: emailHeaders},
	}
	teacherFields = []sheet.Field{
		{Name: fieldTeacher, Required: true, Instead: []string{fieldTeacherName}, Headers: teacherIDHeaders, Vague: teacherWords},
		{Name: fieldTeacherName, Headers: teacherNameHeaders},
	}
	rankField = sheet.Field{Name: fieldRank, Required: true, Headers: headers("志愿顺序 志愿序号 志愿次序 第几志愿 排名 名次 排序 ranking"),
		Vague: headers("志愿 顺序 优先级 choice preference priority order")}
)

var rankingSchema = sheet.Schema{Fields: slices.Concat(teacherFields, studentFields, []sheet.Field{rankField})}

// choiceSchema covers every layout, so only the student is required.
var choiceSchema = func() sheet.Schema {
	fields := slices.Concat(studentFields, teacherFields, []sheet.Field{
		{Name: fieldTopic, Headers: topicIDHeaders, Vague: headers("topic project 课题 题目")},
		{Name: fieldTopicTitle, Headers: titleHeaders},
		rankField,
		{Name: fieldChoices},
		{Name: fieldTime, Several: true, Headers: headers("提交答卷时间 提交时间 结束答题时间 完成时间 completion_time timestamp 时间戳记 时间戳 submitted submitted_at submitted_on"),
			Vague: headers("开始答题时间 开始时间 填写时间 填报时间 start_time date 时间")},
	})
	for i := range fields[1:] {
		fields[i+1].Required = false
	}
	for i, name := range choiceFields {
		fields = append(fields, choiceField(name, i+1))
	}
	return sheet.Schema{Fields: fields, Open: true}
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
	choiceHints     = headers("导师 教师 课题 题目 工号 姓名 编号 导师工号 导师姓名 课题编号 课题名称 teacher_ID topic_ID teacher_or_topic_ID 导师工号或课题编号 ID name title advisor supervisor teacher topic")
)

// choiceField prefers a column that says it has IDs to one that may have names.
func choiceField(name string, n int) sheet.Field {
	suffix := "th"
	if n%10 >= 1 && n%10 <= 3 && n/10%10 != 1 {
		suffix = []string{"st", "nd", "rd"}[n%10-1]
	}
	var bare []string
	for _, pattern := range headers("choice%d preference%d teacher%d rank%d %d" + suffix + "_choice %d" + suffix + "_preference 志愿%d 第%d志愿 导师%d") {
		bare = append(bare, fmt.Sprintf(pattern, n))
	}
	field := sheet.Field{Name: name, Subquestion: true, Several: true, Hints: choiceHints}
	if n <= len(chineseNumerals) {
		bare = append(bare, "第"+chineseNumerals[n-1]+"志愿", "志愿"+chineseNumerals[n-1], "第"+chineseNumerals[n-1]+"意向")
	}
	if n <= len(englishOrdinals) {
		bare = append(bare, englishOrdinals[n-1]+"_choice", englishOrdinals[n-1]+"_preference", fmt.Sprintf("第%d位", n))
	}
	for _, header := range bare {
		ids, names := headers("工号 导师工号 教师工号 id 课题编号"), headers("导师 姓名 导师姓名 课题 课题名称 题目 name title")
		if n <= len(englishOrdinals) {
			names = append(names, headers("教师 老师 指导教师 的导师 题目名称 advisor supervisor teacher topic project of_advisor of_supervisor of_topic of_project")...)
		}
		for _, id := range ids {
			field.Headers = append(field.Headers, header+id)
		}
		field.Vague = append(field.Vague, header)
		for _, name := range names {
			field.Fallback = append(field.Fallback, header+name)
		}
	}
	return field
}
