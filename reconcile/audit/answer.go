package audit

import (
	"context"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store"
)

// Answer builds the answer of GET /api/v1/audit from one snapshot.
func Answer(ctx context.Context, db *store.Store, lang selection.Lang) (api.Audit, error) {
	var s *Snapshot
	var repairs []selection.Entry
	err := Inspect(ctx, db, func(snap *store.Snapshot) (err error) {
		if s, err = readAll(snap); err == nil {
			repairs, err = snap.RepairEntries()
		}
		return err
	})
	if err != nil {
		return api.Audit{}, err
	}
	report := Audit(s)
	answer := api.Audit{
		Verdict: report.Verdict(), Teachers: []api.Teacher{}, Records: make([]api.Record, len(s.Records)),
		Findings: make([]api.Finding, len(report.Findings)), Repairs: make([]api.Repair, len(repairs)),
	}
	for _, t := range s.Teachers {
		if !t.Removed {
			answer.Teachers = append(answer.Teachers, wireTeacher(t))
		}
	}
	for _, t := range s.Topics {
		if t.Status == selection.TopicApproved {
			answer.Topics = append(answer.Topics, api.TopicSeats{ID: t.ID, Teacher: t.Teacher, Capacity: t.Capacity, Remain: t.Remain, Majors: t.Majors, Types: t.Types})
		}
	}
	for i, r := range s.Records {
		answer.Records[i] = api.Record{
			Student: r.Student, State: r.State, Teacher: r.Teacher, Topic: r.Topic, Version: r.Version,
			Choices: selection.TeachersOf(r.Choices), Major: r.Major, Type: r.Type,
		}
	}
	for i, f := range report.Findings {
		answer.Findings[i] = f.Wire(lang)
	}
	for i, e := range repairs {
		answer.Repairs[i] = api.Repair{At: e.At, Action: e.Action, Teacher: e.Teacher, Student: e.Student, Detail: e.Remark().In(lang)}
	}
	return answer, nil
}

// Wire is the finding as the API and storms report it.
func (f Finding) Wire(lang selection.Lang) api.Finding {
	return api.Finding{Kind: string(f.Kind), Teachers: IDs(f.Teachers), Students: IDs(f.Students), Message: f.Message().In(lang)}
}

func wireTeacher(t selection.Teacher) api.Teacher {
	teacher := api.Teacher{ID: t.ID, Name: t.Name, Capacity: t.Capacity, Remain: t.Remain, Majors: t.Majors}
	for _, quota := range t.Quotas {
		teacher.Quotas = append(teacher.Quotas, api.Quota{Type: quota.Type, Capacity: quota.Capacity, Remain: quota.Remain})
	}
	return teacher
}
