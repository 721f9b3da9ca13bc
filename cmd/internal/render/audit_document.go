package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
)

// AuditDocument is what `reconcile --json` prints. After a repair, it
// describes the second audit.
type AuditDocument struct {
	Verdict   string            `json:"verdict"`
	Teachers  int               `json:"teachers"`
	Students  int               `json:"students"`
	SeatsHeld int               `json:"seats_held"`
	Checked   []audit.Kind      `json:"checked"`
	Unchecked []remarkDocument  `json:"unchecked"`
	Findings  []findingDocument `json:"findings"`
	Warnings  []remarkDocument  `json:"warnings"`

	Plan    []StepDocument `json:"plan,omitzero"`
	Repairs []StepDocument `json:"repairs,omitzero"`
}

type remarkDocument struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

type findingDocument struct {
	Kind      audit.Kind            `json:"kind"`
	Teachers  []selection.TeacherID `json:"teacher_ids"`
	Students  []selection.StudentID `json:"student_ids"`
	Topic     selection.TopicID     `json:"topic_id,omitempty"`
	Type      string                `json:"type,omitempty"`
	Message   string                `json:"message"`
	Expected  string                `json:"expected"`
	Found     string                `json:"found"`
	Fix       string                `json:"fix,omitempty"`
	Otherwise string                `json:"otherwise,omitempty"`
}

// StepDocument is one step of a repair.
type StepDocument struct {
	Step    repair.StepKind     `json:"step"`
	Student selection.StudentID `json:"student_id,omitempty"`
	Teacher selection.TeacherID `json:"teacher_id,omitempty"`
	Topic   selection.TopicID   `json:"topic_id,omitempty"`
	Type    string              `json:"type,omitempty"`
	Key     string              `json:"key,omitempty"`
	From    string              `json:"from,omitempty"`
	To      string              `json:"to,omitempty"`
	Takes   bool                `json:"takes_seat"`
}

// NewAuditDocument words a report in lang.
func NewAuditDocument(report audit.Report, lang selection.Lang) AuditDocument {
	document := AuditDocument{
		Verdict: report.Verdict(), Teachers: report.Teachers, Students: report.Students, SeatsHeld: report.Seats,
		Unchecked: []remarkDocument{},
		Findings: mapCells(report.Findings, func(f audit.Finding) findingDocument {
			limit := cmp.Or(f.Limit, &audit.Limit{})
			return findingDocument{f.Kind, audit.IDs(f.Teachers), audit.IDs(f.Students), limit.ID.Topic, limit.Type,
				f.Message().In(lang), f.Expected.In(lang), f.Found.In(lang), f.Fix.Command, f.Otherwise.Command}
		}),
		Warnings: mapCells(report.Warnings, func(w audit.Warning) remarkDocument { return remarkDocument{w.Kind, w.Message.In(lang)} }),
	}
	for _, kind := range audit.Kinds {
		if reason, skipped := report.Unchecked[kind]; skipped {
			document.Unchecked = append(document.Unchecked, remarkDocument{string(kind), reason.In(lang)})
		} else {
			document.Checked = append(document.Checked, kind)
		}
	}
	return document
}

// StepDocuments is never nil, so that an empty repair shows as an empty list.
func StepDocuments(steps []repair.Step) []StepDocument {
	return mapCells(steps, func(s repair.Step) StepDocument {
		return StepDocument{s.Kind, s.Student.ID, s.Teacher.ID, s.Topic, s.Type, s.Key, s.From, s.To, s.Takes}
	})
}

// AuditSuite has a case for each check, and one more in error if they give no verdict.
func AuditSuite(report audit.Report, lang selection.Lang) JUnitSuite {
	const findingsPerCase = 200
	suite := JUnitSuite{Name: "reconcile", Cases: mapCells(audit.Kinds, func(kind audit.Kind) JUnitCase {
		findings := report.Of(kind)
		if reason, skipped := report.Unchecked[kind]; skipped && len(findings) == 0 {
			return JUnitCase{Name: string(kind), Status: JUnitSkipped, Message: reason.In(lang)}
		}
		if len(findings) == 0 {
			return JUnitCase{Name: string(kind)}
		}
		lines := mapCells(findings[:min(len(findings), findingsPerCase)], func(f audit.Finding) string {
			return strings.TrimSuffix(f.Message().In(lang)+" → "+f.Fix.Command, " → ")
		})
		if len(findings) > findingsPerCase {
			lines = append(lines, fmt.Sprintf("… +%d", len(findings)-findingsPerCase))
		}
		return JUnitCase{
			Name: string(kind), Status: JUnitFailed, Detail: strings.Join(lines, "\n"),
			Message: selection.Textf("%d found", len(findings)).In(lang),
		}
	})}
	if report.Undetermined() {
		suite.Cases = append(suite.Cases, JUnitCase{Name: "audit", Status: JUnitErrored, Message: report.Incomplete.In(lang)})
	}
	return suite
}
