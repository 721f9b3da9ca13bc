package native

import (
	"context"
	"net/http"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

// Audit reads the service's tables, and what its own audit found in them.
func (d *Driver) Audit(ctx context.Context) (*history.Audit, error) {
	wire, err := asOffice[api.Audit](ctx, d, request{method: http.MethodGet, route: "audit"})
	if err == nil && wire.Verdict == "" {
		err = selection.Refusef("it has no verdict")
	}
	if err != nil {
		return nil, selection.Refusef("read the audit: %w", err)
	}
	audit := &history.Audit{Records: make([]history.Record, len(wire.Records))}
	// The round is read second: if it is still this driver's, it was so during the audit.
	if audit.Replaced, err = d.roundReplaced(ctx); err != nil {
		return nil, err
	}
	for i, r := range wire.Records {
		audit.Records[i] = history.Record{
			StudentID: string(r.Student), State: string(r.State), TeacherID: string(r.Teacher), TopicID: string(r.Topic),
			Version: r.Version, Major: r.Major, Type: r.Type,
		}
	}
	for _, t := range wire.Teachers {
		teacher := history.Teacher{ID: string(t.ID), Capacity: t.Capacity, Remain: t.Remain, Majors: t.Majors}
		for _, quota := range t.Quotas {
			teacher.Quotas = append(teacher.Quotas, history.Quota{Type: quota.Type, Capacity: quota.Capacity, Remain: quota.Remain})
		}
		audit.Teachers = append(audit.Teachers, teacher)
	}
	for _, t := range wire.Topics {
		audit.Topics = append(audit.Topics, history.Topic{
			ID: string(t.ID), TeacherID: string(t.Teacher), Capacity: t.Capacity, Remain: t.Remain, Majors: t.Majors, Types: t.Types,
		})
	}
	for _, f := range wire.Findings {
		audit.Findings = append(audit.Findings, history.Finding{Kind: f.Kind, Teachers: nonEmpty(f.Teachers...), Students: nonEmpty(f.Students...), Message: f.Message})
	}
	for _, r := range wire.Repairs {
		audit.Repairs = append(audit.Repairs, history.Finding{Kind: string(r.Action), Teachers: nonEmpty(r.Teacher), Students: nonEmpty(r.Student), Message: r.Detail})
	}
	return audit, nil
}

func nonEmpty[ID ~string](ids ...ID) []string {
	var kept []string
	for _, id := range ids {
		if id != "" {
			kept = append(kept, string(id))
		}
	}
	return kept
}
