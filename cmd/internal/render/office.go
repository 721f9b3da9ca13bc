package render

import (
	"strconv"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
)

// officeRows is how much of a long list is shown unless all of it is asked for.
const officeRows = 15

var (
	studentHeader = selection.Text{EN: "Student", ZH: "学生"}
	teacherHeader = selection.Text{EN: "Teacher", ZH: "导师"}
	majorHeader   = selection.Text{EN: "Major", ZH: "专业"}
)

// listing prints a titled table, or nothing if it has no rows.
func listing[Row any](p *Printer, title selection.Text, all bool, header []selection.Text, rows []Row, cells func(Row) []string) {
	if len(rows) == 0 {
		return
	}
	shown := rows
	if !all {
		shown = rows[:min(len(rows), officeRows)]
	}
	p.Blank()
	p.Linef("%s (%d)", "%s（%d）", title, len(rows))
	p.Table(header, mapCells(shown, cells))
	if hidden := len(rows) - len(shown); hidden > 0 {
		p.Linef("… and %d more; --all lists them.", "……另有 %d 行；加上 --all 可全部列出。", hidden)
	}
}

func (p *Printer) lines(texts []selection.Text) {
	for _, text := range texts {
		p.Line(text)
	}
}

// Warnings prints each warning on a line.
func (p *Printer) Warnings(warnings []selection.Text) {
	for _, warning := range warnings {
		p.Linef("Warning: %s.", "注意：%s。", warning)
	}
}

// Round prints a round with its times.
func (p *Printer) Round(round *office.RoundView) {
	if round == nil {
		p.Linef("There is no round yet; `duoselect round create` starts one.", "还没有任何轮次；可用 `duoselect round create` 创建。")
		return
	}
	p.lines(round.Lines)
}

// Status prints how far the cohort has come.
func (p *Printer) Status(s office.Status, all bool) {
	if s.Rehearsal {
		p.Linef("This cohort is a rehearsal.", "当前为演练数据。")
	}
	p.Round(s.Round)
	p.Blank()
	p.Linef("Students: %d (%d placed, %d waiting, %d chose but lost, %d never chose)",
		"学生：共 %d 名（已录取 %d，等待结果 %d，已选未录取 %d，未选择 %d）", s.Students, s.Placed, s.Waiting, s.ChoseButLost, s.NeverChose)
	p.Linef("Seats:    %d (%d held, %d free)", "名额：共 %d 个（已占 %d，空余 %d）", s.Seats, s.Held, s.Free)

	listing(p, selection.Text{EN: "Students with no seat and no list", ZH: "既无导师也无志愿的学生"}, all,
		[]selection.Text{studentHeader, majorHeader, {EN: "So far", ZH: "情况"}}, s.NotChosen,
		func(n office.NotChosen) []string { return []string{n.Label(), n.Major, n.Outcome.Label().In(p.Lang)} })

	listing(p, selection.Text{EN: "Teachers who have not answered", ZH: "尚未答复的导师"}, all,
		[]selection.Text{teacherHeader, {EN: "Waiting", ZH: "等待人数"}, {EN: "Free", ZH: "空余"}}, s.Silent(),
		func(t office.TeacherStatus) []string {
			return []string{t.Label(), strconv.Itoa(t.Unanswered), strconv.Itoa(t.Free)}
		})

	demand := selection.Text{EN: "Asked", ZH: "申请人数"}
	if s.Round != nil && s.Round.Mode == selection.Ranked {
		demand = selection.Text{EN: "First choice of", ZH: "第一志愿人数"}
	}
	listing(p, selection.Text{EN: "Demand against seats, most wanted first", ZH: "各导师供需，按申请人数排序"}, all,
		[]selection.Text{teacherHeader, demand, {EN: "Capacity", ZH: "名额"}, {EN: "Held", ZH: "已占"}, {EN: "Free", ZH: "空余"}}, s.ByDemand(),
		func(t office.TeacherStatus) []string {
			return append([]string{t.Label()}, mapCells([]int{t.Demand, t.Capacity, t.Held, t.Free}, strconv.Itoa)...)
		})
	p.Warnings(s.Warnings)
}

// Plan prints what a step does, less its question and its last word.
func (p *Printer) Plan(plan office.Plan, all bool) {
	p.lines(plan.Details)
	if plan.Placement != nil {
		p.placement(plan, all)
	}
	p.Warnings(plan.Warnings)
}

// Moves prints whom a step affects.
func (p *Printer) Moves(moves []office.Move, all bool) {
	listing(p, selection.Text{EN: "Students affected", ZH: "受影响的学生"}, all,
		[]selection.Text{studentHeader, {EN: "With", ZH: "当前导师"}, {EN: "Afterwards", ZH: "操作之后"}}, moves,
		func(m office.Move) []string {
			return []string{m.Student.Label(), m.From.Label(), afterwards(m).In(p.Lang)}
		})
}

func afterwards(m office.Move) selection.Text {
	switch {
	case m.State.HoldsSeat():
		return selection.Textf("confirmed with %s", "确认由 %s 指导", m.To.Label())
	case m.To.ID != "":
		return selection.Textf("waits with %s, choice %d", "等待 %s 答复（第 %d 志愿）", m.To.Label(), m.Rank)
	case m.State == selection.Selecting:
		return selection.Text{EN: "no choice left", ZH: "志愿已用完"}
	}
	return selection.Text{EN: "no teacher", ZH: "没有导师"}
}

func (p *Printer) placement(plan office.Plan, all bool) {
	sum := plan.Placement
	var rows [][]string
	add := func(got selection.Text, students int) {
		if students > 0 {
			share := strconv.FormatFloat(100*float64(students)/float64(sum.Students), 'f', 1, 64) + "%"
			rows = append(rows, []string{got.In(p.Lang), strconv.Itoa(students), share})
		}
	}
	for i, students := range sum.ByRank {
		add(seatGot(i+1), students)
	}
	add(seatGot(0), sum.Filled)
	add(selection.Text{EN: "no seat", ZH: "未录取"}, len(sum.Left))
	got := selection.Text{EN: "Got", ZH: "结果"}
	if len(rows) > 0 {
		p.Table([]selection.Text{got, {EN: "Students", ZH: "人数"}, {EN: "Share", ZH: "占比"}}, rows)
	}
	if all {
		listing(p, selection.Text{EN: "Placed", ZH: "录取名单"}, all, []selection.Text{studentHeader, teacherHeader, got}, plan.Moves,
			func(m office.Move) []string {
				return []string{m.Student.Label(), m.To.Label(), seatGot(m.Rank).In(p.Lang)}
			})
	}
	listing(p, selection.Text{EN: "Left without a seat", ZH: "未录取的学生"}, all,
		[]selection.Text{studentHeader, majorHeader, {EN: "Why", ZH: "原因"}}, sum.Left,
		func(l office.Left) []string { return []string{l.Label(), l.Major, l.Reason().In(p.Lang)} })
}

func seatGot(rank int) selection.Text {
	if rank == 0 {
		return selection.Text{EN: "a seat that was left", ZH: "调剂"}
	}
	return selection.Textf("choice %d", "第 %d 志愿", rank)
}
