package web

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
)

// officeRoutes are open to the office alone. Each POST previews, or applies a preview.
var officeRoutes = map[string]func(*visit) error{
	"GET /office":          (*visit).overview,
	"GET /office/export":   (*visit).export,
	"GET /office/round":    (*visit).rounds,
	"GET /office/people":   (*visit).people,
	"GET /office/person":   (*visit).person,
	"GET /office/rosters":  (*visit).rosters,
	"GET /office/template": (*visit).uploadTemplate,
	"GET /office/codes":    (*visit).codes,

	"POST /office/import": (*visit).importRoster,
	"POST /office/lists":  (*visit).importLists,
	"POST /office/codes":  (*visit).issueCodes,

	"POST /office/round/create":  takeStep(text("Create the round", "创建轮次"), createRound),
	"POST /office/round/edit":    takeStep(text("Change the round", "修改轮次"), editRound),
	"POST /office/round/close":   takeStep(text("Close the round", "截止本轮"), plain(office.CloseRound{})),
	"POST /office/round/advance": takeStep(text("Advance", "转入下一志愿"), plain(office.AdvanceRound{})),
	"POST /office/round/place":   takeStep(text("Apply the placement", "执行分配"), placeStudents),
	"POST /office/round/publish": takeStep(text("Publish", "公布结果"), plain(office.PublishRound{})),
	"POST /office/round/cancel":  takeStep(text("Cancel the round", "取消本轮"), cancelRound),
	"POST /office/assign":        takeStep(text("Assign", "指派导师"), assign),
	"POST /office/unassign":      takeStep(text("Take back the seat", "撤销名额"), unassign),
	"POST /office/capacity":      takeStep(text("Change the capacity", "调整名额"), setCapacity),
	"POST /office/remove":        takeStep(text("Remove", "移除"), remove),
}

func officeScreen(name string, heading selection.Text) screen {
	return screen{name, heading, "office.js"}
}

// progress is the office's overview.
type progress struct {
	office.Status
	Scale int // the length of the axis of the chart of demand
	Audit verdict
}

func (v *visit) overview() (err error) {
	var p progress
	if p.Status, err = v.status(); err != nil {
		return err
	}
	p.Audit = v.latestVerdict()
	for _, teacher := range p.Teachers {
		p.Scale = max(p.Scale, teacher.Capacity, teacher.Demand)
	}
	return render(v, officeScreen("overview", text("Overview", "总览")), p)
}

func (v *visit) export() error {
	name, export := "results-by-student", v.Office.ExportStudents
	if v.query("by") == "teacher" {
		name, export = "results-by-teacher", v.Office.ExportTeachers
	}
	table, err := export(v.ctx, v.lang)
	if err != nil {
		return err
	}
	return v.download(name, table)
}
