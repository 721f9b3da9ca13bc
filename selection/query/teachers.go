package query

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store"
)

// TeacherList is the teachers who were not removed, with their seats as students may know them.
type TeacherList struct {
	Cohort selection.Cohort
	Whole  api.Teachers
	Seats  api.Seats
}

// Teachers reads the teacher list.
func (r *Reader) Teachers(ctx context.Context) (list TeacherList, err error) {
	var teachers []selection.Teacher
	list.Cohort, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		teachers, err = snap.Teachers()
		return err
	})
	if err != nil {
		return list, err
	}
	round := list.Cohort.Round
	list.Whole.Teachers = make([]api.Teacher, 0, len(teachers))
	list.Seats = api.Seats{
		Round: fmt.Sprintf("%d-%s-%d-%d-%d-%d-%d-%d", round.ID, round.Status, round.Opens.UnixMilli(), round.Closes.UnixMilli(),
			round.MaxChoices, round.MinChoices, round.MaxPerTeacher, round.Pass()),
		Remain: make(map[selection.TeacherID]int, len(teachers)),
	}
	var areas uint32 // teachers change their own, which leaves the roster's version
	for _, t := range withoutRemoved(teachers) {
		areas = crc32.Update(areas, crc32.IEEETable, []byte(t.Areas+"\n"))
		list.Seats.Remain[t.ID] = round.RemainShown(t.Limit())
		list.Whole.Teachers = append(list.Whole.Teachers, api.Teacher{
			ID: t.ID, Name: t.Name, Capacity: t.Capacity, Remain: list.Seats.Remain[t.ID],
			Department: t.Department, Areas: t.Areas, Majors: t.Majors, Quotas: quotasOf(t, round),
		})
	}
	list.Seats.Roster = fmt.Sprintf("%.8s-%d-%x", list.Cohort.ID, list.Cohort.RosterVersion, areas)
	return list, nil
}

func withoutRemoved(teachers []selection.Teacher) []selection.Teacher {
	return slices.DeleteFunc(teachers, func(t selection.Teacher) bool { return t.Removed })
}

// quotasOf is a teacher's quotas, with their seats as students may know them in round.
func quotasOf(t selection.Teacher, round selection.Round) (quotas []api.Quota) {
	for _, quota := range t.Quotas {
		quotas = append(quotas, api.Quota{Type: quota.Type, Capacity: quota.Capacity, Remain: round.RemainShown(quota.Limit(t.ID))})
	}
	return quotas
}
