package web

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/site"
)

// progress is the office's overview.
type progress struct {
	query.Status
	Scale    int // the length of the axis of the chart of demand
	Audit    site.AuditResult
	FirstRun query.FirstRun // read only before the first round
}

func (v *visit) overview() (err error) {
	var p progress
	if p.Status, err = v.Status(); err != nil {
		return err
	}
	if v.cohort.Round.ID == 0 {
		if p.FirstRun, err = v.Query.FirstRun(v.ctx); err != nil {
			return err
		}
	}
	p.Audit = v.LatestAudit(showsDamage(p.Status))
	for _, teacher := range p.Teachers {
		p.Scale = max(p.Scale, teacher.Capacity, teacher.Demand)
	}
	return render(v, officeScreen("overview", selection.Textf("Overview")), p)
}

// showsDamage reports whether some seats on the page do not add up, which no clean verdict may stand beside.
func showsDamage(s query.Status) bool {
	off := func(l query.LimitStatus) bool { return l.Held+l.Free != l.Capacity }
	return slices.ContainsFunc(s.Teachers, func(t query.TeacherStatus) bool { return t.Held+t.Free != t.Capacity }) ||
		slices.ContainsFunc(s.Quotas, off) || slices.ContainsFunc(s.Topics, off)
}

func (v *visit) export() error {
	name, export := "results-by-student", v.Office.Registrar().ExportStudents
	switch v.query("by") {
	case "teacher":
		name, export = "results-by-teacher", v.Office.Registrar().ExportTeachers
	case "topic":
		name, export = "results-by-topic", v.Office.Registrar().ExportTopics
	}
	table, err := export(v.ctx, v.lang)
	if err != nil {
		return err
	}
	return v.download(name, table)
}
