package render

import (
	"fmt"
	"strings"

	"github.com/duoselect/duoselect/reconcile"
	"github.com/duoselect/duoselect/selection"
)

const (
	// rowsPerKind keeps thousands of findings on one screen or two.
	rowsPerKind = 15
	namesPerRow = 3
)

// Audit prints an audit's findings, what to type next, and its verdict.
func (p *Printer) Audit(report reconcile.Report) {
	p.Linef("Audited teachers: %d. Students: %d. Seats held: %d.", "已核对 %d 位导师、%d 名学生、%d 个已占名额。",
		report.Teachers, report.Students, report.Seats)
	p.checks(report)
	p.findings(report)
	for _, warning := range report.Warnings {
		p.Linef("Warning: %s", "提醒：%s", warning.Message)
	}
	switch {
	case report.Clean():
		p.Linef("Verdict: clean", "结论：一致（clean）")
	case report.Undetermined():
		p.Linef("Verdict: undetermined", "结论：无法判定（undetermined）")
	default:
		p.Linef("Verdict: violated (findings: %d)", "结论：不一致（violated），共 %d 项问题", len(report.Findings))
	}
}

// checks says which checks were made, where some could not be.
func (p *Printer) checks(report reconcile.Report) {
	if len(report.Unchecked) == 0 {
		return
	}
	var rows [][]string
	for _, kind := range reconcile.Kinds {
		result := selection.Textf("checked, %d found", "已检查，发现 %d 项", len(report.Of(kind)))
		if reason, skipped := report.Unchecked[kind]; skipped && len(report.Of(kind)) > 0 {
			result = selection.Textf("checked in part, %d found: %s", "仅检查了一部分，发现 %d 项：%s", len(report.Of(kind)), reason)
		} else if skipped {
			result = selection.Textf("not checked: %s", "未检查：%s", reason)
		}
		rows = append(rows, []string{kind.Text().In(p.Lang), result.In(p.Lang)})
	}
	p.Table([]selection.Text{{EN: "Check", ZH: "检查项"}, {EN: "Result", ZH: "结果"}}, rows)
}

func (p *Printer) findings(report reconcile.Report) {
	for _, kind := range reconcile.Kinds {
		findings := report.Of(kind)
		if len(findings) == 0 {
			continue
		}
		p.Blank()
		p.Linef("%s: %d", "%s：%d 项", kind.Text(), len(findings))
		shown := findings[:min(len(findings), rowsPerKind)]
		p.findingsOfKind(shown)
		p.more(len(findings) - len(shown))
		p.fixes(shown)
	}
	if len(report.Findings) > 0 {
		p.Blank()
	}
}

func (p *Printer) more(hidden int) {
	if hidden > 0 {
		p.Linef("… and %d more; --json lists them all", "……另有 %d 项；用 --json 可列出全部", hidden)
	}
}

func (p *Printer) findingsOfKind(findings []reconcile.Finding) {
	header := []selection.Text{{EN: "Who", ZH: "对象"}, {EN: "What", ZH: "项目"}, {EN: "Expected", ZH: "应为"}, {EN: "Found", ZH: "实为"}}
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{f.Subject, f.What.In(p.Lang), f.Expected.In(p.Lang), f.Found.In(p.Lang)})
	}
	if findings[0].Kind == reconcile.Oversubscription {
		header = append(header, selection.Text{EN: "Students", ZH: "学生"})
		for i, f := range findings {
			rows[i] = append(rows[i], someNames(f.Students))
		}
	}
	p.Table(header, rows)
}

func someNames(students []reconcile.Student) string {
	names := mapCells(students[:min(len(students), namesPerRow)], reconcile.Student.String)
	if len(students) > namesPerRow {
		names = append(names, fmt.Sprintf("+%d", len(students)-namesPerRow))
	}
	return strings.Join(names, ", ")
}

// fixes stand below the table, since many findings share one.
func (p *Printer) fixes(findings []reconcile.Finding) {
	for _, fix := range []string{reconcile.RepairCommand, reconcile.EvictCommand} {
		var subjects []string
		for _, f := range findings {
			if f.Fix == fix {
				subjects = append(subjects, f.Subject)
			}
		}
		if len(subjects) == len(findings) {
			p.Linef("Fix: %s", "修复：%s", fix)
		} else if len(subjects) > 0 {
			p.Linef("Fix %s: %s", "修复 %s：%s", strings.Join(subjects, ", "), fix)
		}
	}
	for _, f := range findings {
		switch {
		case strings.HasPrefix(f.Fix, reconcile.AcceptCommand):
			p.Linef("No repair can tell what is right for %s. Read their history, then keep the present state: %s",
				"修复无法判断 %s 的正确状态。请先查看其历史，再认可现状：%s", f.Subject, f.Fix)
		case strings.HasPrefix(f.Otherwise, reconcile.AcceptCommand):
			p.Linef("  or, to keep %s as they are and put that on record: %s", "  若要保留现状并记录在案（%s）：%s", f.Subject, f.Otherwise)
		case f.Otherwise != "":
			p.Linef("  or, for %s, with nobody losing a seat: %s", "  若不想有人失去名额（%s）：%s", f.Subject, f.Otherwise)
		}
	}
}

var stepNames = map[reconcile.StepKind]selection.Text{
	reconcile.RestoreRecord: {EN: "restore from the journal", ZH: "按日志恢复记录"},
	reconcile.DeleteRecord:  {EN: "delete the record", ZH: "删除记录"},
	reconcile.EvictStudent:  {EN: "evict", ZH: "收回名额"},
	reconcile.RecountSeats:  {EN: "recount", ZH: "重算余量"},
	reconcile.KeepFirstUse:  {EN: "keep the token's first answer", ZH: "保留令牌的首次结果"},
	reconcile.RestoreKey:    {EN: "restore the unique key", ZH: "恢复唯一键"},
}

// Steps prints the steps of a repair. Those that take a seat are never left out.
func (p *Printer) Steps(steps []reconcile.Step) {
	var rows [][]string
	shown := map[reconcile.StepKind]int{}
	for _, step := range steps {
		name := stepNames[step.Kind]
		if !step.Takes {
			if shown[step.Kind]++; shown[step.Kind] > rowsPerKind {
				continue
			}
		} else if step.Kind != reconcile.EvictStudent {
			name = selection.Textf("%s (takes a seat)", "%s（收回名额）", name)
		}
		rows = append(rows, []string{name.In(p.Lang), step.Student.String(), step.Teacher.String(), step.From, step.To + step.Key})
	}
	p.Table([]selection.Text{
		{EN: "Step", ZH: "操作"}, {EN: "Student", ZH: "学生"}, {EN: "Teacher", ZH: "导师"}, {EN: "From", ZH: "原为"}, {EN: "To", ZH: "改为"},
	}, rows)
	p.more(len(steps) - len(rows))
}
