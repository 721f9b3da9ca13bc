package web

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
)

// officeLists lets a template page, search and download each kind of the office's rows.
type officeLists struct{ v *visit }

var (
	idHeader      = selection.Textf("ID")
	nameHeader    = selection.Textf("Name")
	majorHeader   = selection.Textf("Major")
	typeHeader    = selection.Textf("Type ## of a student")
	teacherHeader = selection.Textf("Teacher")
	topicHeader   = selection.Textf("Topic")
	remarkHeader  = selection.Textf("Remark ## a problem, a note or a finding")
	whatHeader    = selection.Textf("What ## was done")
)

// Students lists the roster of students.
func (l officeLists) Students(rows []selection.Student) listing[selection.Student] {
	type row = selection.Student
	return listOf(l.v, "students", rows,
		text(idHeader, func(r row) string { return string(r.ID) }),
		text(nameHeader, func(r row) string { return r.Name }),
		text(majorHeader, func(r row) string { return r.Major }),
		text(typeHeader, func(r row) string { return r.Type }),
		text(selection.Textf("Class ## of a student"), func(r row) string { return r.Class }),
	)
}

// Teachers lists the roster of teachers.
func (l officeLists) Teachers(rows []selection.Teacher) listing[selection.Teacher] {
	type row = selection.Teacher
	return listOf(l.v, "teachers", rows,
		text(idHeader, func(r row) string { return string(r.ID) }),
		text(nameHeader, func(r row) string { return r.Name }),
		text(selection.Textf("Department ## of a teacher"), func(r row) string { return r.Department }),
		count(selection.Textf("Capacity"), func(r row) int { return r.Capacity }),
		count(selection.Textf("Free"), func(r row) int { return r.Remain }),
	)
}

// People lists people of either role.
func (l officeLists) People(name string, rows []query.Person) listing[query.Person] {
	type row = query.Person
	roles := map[selection.Role]selection.Text{selection.RoleStudent: selection.Textf("Student"), selection.RoleTeacher: teacherHeader}
	return listOf(l.v, name, rows,
		text(idHeader, func(r row) string { return r.ID }),
		text(nameHeader, func(r row) string { return r.Name }),
		text(selection.Textf("Role ## of an account"), func(r row) string { return roles[r.Role].In(l.v.lang) }),
	)
}

// Loads lists teachers with their seats.
func (l officeLists) Loads(name string, rows []query.TeacherStatus) listing[query.TeacherStatus] {
	type row = query.TeacherStatus
	return listOf(l.v, name, rows,
		text(idHeader, func(r row) string { return r.ID }),
		text(nameHeader, func(r row) string { return r.Name }),
		count(selection.Textf("Demand"), func(r row) int { return r.Demand }),
		count(selection.Textf("Capacity"), func(r row) int { return r.Capacity }),
		count(selection.Textf("Held"), func(r row) int { return r.Held }),
		count(selection.Textf("Free"), func(r row) int { return r.Free }),
		count(selection.Textf("Waiting ## a count"), func(r row) int { return r.Unanswered }),
		count(selection.Textf("Minimum"), func(r row) int { return r.Minimum }),
	)
}

// Limits lists quotas or topics with their seats.
func (l officeLists) Limits(name string, rows []query.LimitStatus) listing[query.LimitStatus] {
	type row = query.LimitStatus
	return listOf(l.v, name, rows,
		text(teacherHeader, func(r row) string { return r.Teacher.Label() }),
		text(selection.Textf("Seats for"), func(r row) string { return r.Name() }),
		count(selection.Textf("Capacity"), func(r row) int { return r.Capacity }),
		count(selection.Textf("Held"), func(r row) int { return r.Held }),
		count(selection.Textf("Free"), func(r row) int { return r.Free }),
	)
}

// NotChosen lists students with no seat and no list.
func (l officeLists) NotChosen(rows []query.NotChosen) listing[query.NotChosen] {
	type row = query.NotChosen
	return listOf(l.v, "not-chosen", rows,
		text(idHeader, func(r row) string { return r.ID }),
		text(nameHeader, func(r row) string { return r.Name }),
		text(majorHeader, func(r row) string { return r.Major }),
		text(selection.Textf("So far"), func(r row) string { return r.Outcome.Label().In(l.v.lang) }),
	)
}

// Incomplete lists students whose list is too short.
func (l officeLists) Incomplete(rows []query.ShortList) listing[query.ShortList] {
	type row = query.ShortList
	return listOf(l.v, "incomplete", rows,
		text(idHeader, func(r row) string { return r.ID }),
		text(nameHeader, func(r row) string { return r.Name }),
		text(majorHeader, func(r row) string { return r.Major }),
		count(selection.Textf("Choices ## a count"), func(r row) int { return r.Choices }),
	)
}

// TeachersStudents lists one teacher's students.
func (l officeLists) TeachersStudents(rows []query.TeachersStudent) listing[query.TeachersStudent] {
	type row = query.TeachersStudent
	return listOf(l.v, "students", rows,
		text(idHeader, func(r row) string { return r.ID }),
		text(nameHeader, func(r row) string { return r.Name }),
		text(majorHeader, func(r row) string { return r.Major }),
		text(typeHeader, func(r row) string { return r.Type }),
		text(topicHeader, func(r row) string { return r.Topic.Label() }),
		text(selection.Textf("So far"), func(r row) string { return r.Standing().In(l.v.lang) }),
	)
}

// Repairs lists what repairs did.
func (l officeLists) Repairs(rows []query.Event) listing[query.Event] {
	type row = query.Event
	return listOf(l.v, "repairs", rows,
		text(selection.Textf("When"), func(r row) string { return r.At.Format(time.DateTime) }),
		text(whatHeader, func(r row) string { return r.What.OnPage(l.v.lang) }),
	)
}

// Findings lists the audit's findings.
func (l officeLists) Findings(rows []selection.Text) listing[selection.Text] {
	type row = selection.Text
	return listOf(l.v, "findings", rows,
		text(remarkHeader, func(r row) string { return r.OnPage(l.v.lang) }),
	)
}

// Problems lists the problems in some files, or the notes on them.
func (l officeLists) Problems(rows []sheet.Problem) listing[sheet.Problem] {
	type row = sheet.Problem
	return listOf(l.v, "remarks", rows,
		text(remarkHeader, func(r row) string { return r.OnPage(l.v.lang) }),
	)
}

// Moves lists whom a step affects.
func (l officeLists) Moves(rows []office.Move) listing[office.Move] {
	type row = office.Move
	return listOf(l.v, "moves", rows,
		text(idHeader, func(r row) string { return r.Student.ID }),
		text(nameHeader, func(r row) string { return r.Student.Name }),
		text(selection.Textf("With"), func(r row) string { return r.Origin() }),
		text(selection.Textf("Afterwards"), func(r row) string { return r.Destination() }),
	)
}

// Left lists whom a placement leaves without a seat.
func (l officeLists) Left(rows []office.Left) listing[office.Left] {
	type row = office.Left
	return listOf(l.v, "left", rows,
		text(idHeader, func(r row) string { return r.ID }),
		text(nameHeader, func(r row) string { return r.Name }),
		text(majorHeader, func(r row) string { return r.Major }),
		text(selection.Textf("Why"), func(r row) string { return r.Reason().In(l.v.lang) }),
	)
}

// Changes lists what an import changes.
func (l officeLists) Changes(rows []roster.Change) listing[roster.Change] {
	type row = roster.Change
	return listOf(l.v, "changes", rows,
		text(idHeader, func(r row) string { return r.ID }),
		text(nameHeader, func(r row) string { return r.Name }),
		text(selection.Textf("Field ## that an import changes"), func(r row) string { return r.What().In(l.v.lang) }),
		text(selection.Textf("Before ## a change"), func(r row) string { return r.From }),
		text(selection.Textf("Afterwards"), func(r row) string { return r.To }),
	)
}

// Topics lists the topics that an import adds.
func (l officeLists) Topics(rows []query.TopicName) listing[query.TopicName] {
	type row = query.TopicName
	return listOf(l.v, "topics", rows,
		text(idHeader, func(r row) string { return string(r.ID) }),
		text(topicHeader, func(r row) string { return r.Title }),
	)
}
