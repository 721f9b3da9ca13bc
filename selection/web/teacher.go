package web

import (
	"slices"
	"strconv"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

var teacherRoutes = map[string]route{
	"GET /teacher":         {selection.RoleTeacher, (*visit).teacher},
	"GET /teacher/list":    {selection.RoleTeacher, (*visit).teacherList},
	"GET /teacher/topics":  {selection.RoleTeacher, (*visit).ownTopics},
	"GET /teacher/profile": {selection.RoleTeacher, (*visit).ownProfile},
}

// teacherPage is one of a teacher's lists. A column that nobody on it fills is left out.
type teacherPage struct {
	query.Desk
	HasGrades, HasClassRanks, HasTopics, HasRanks, HasPositions, HasUndo bool
}

// Grade has every digit, since the last may be what tells two students apart.
func (teacherPage) Grade(average *float64) string {
	short := grade(average)
	if rounded, err := strconv.ParseFloat(short, 64); err != nil || rounded == *average {
		return short
	}
	return strconv.FormatFloat(*average, 'f', -1, 64)
}

func (v *visit) teacher() error {
	list := query.DeskList(v.query("show"))
	if !slices.Contains([]query.DeskList{query.ListAccepted, query.ListRejected, query.ListRanking}, list) {
		list = query.ListWaiting
	}
	desk, err := v.Query.Desk(v.ctx, selection.TeacherID(v.reader.ID), list)
	if err != nil {
		return err
	}
	v.cohort = desk.Cohort
	some := func(has func(query.DeskRow) bool) bool { return slices.ContainsFunc(desk.Rows, has) }
	p := teacherPage{
		Desk:          desk,
		HasGrades:     some(func(r query.DeskRow) bool { return r.Grade != nil }),
		HasClassRanks: some(func(r query.DeskRow) bool { return r.ClassRank > 0 }),
		HasTopics:     some(func(r query.DeskRow) bool { return r.Wishes[0].Topic != "" }),
		HasRanks:      some(func(r query.DeskRow) bool { return r.Wishes[0].Rank > 0 }),
		HasPositions:  some(func(r query.DeskRow) bool { return r.Position > 0 }) || list == query.ListRanking,
		HasUndo:       some(func(r query.DeskRow) bool { return r.CanUndo }),
	}
	script := "teacher.js"
	if list == query.ListRanking {
		script = "ranking.js"
	}
	return render(v, screen{"teacher", selection.Textf("My students"), script}, p)
}

func (v *visit) teacherList() error {
	table, err := v.Office.Registrar().ExportOwnList(v.ctx, selection.TeacherID(v.reader.ID), v.lang)
	if err != nil {
		return err
	}
	return v.download("my-students", table)
}
