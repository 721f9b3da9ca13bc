package cli

import (
	"context"

	"github.com/duoselect/duoselect/loadgen/profile"
	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/foreign"
	"github.com/duoselect/duoselect/selection"
)

// auditProfile audits the database of the system that a profile describes.
func auditProfile(ctx context.Context, a *app, path string) (audit.Report, error) {
	p, err := profile.Load(path, a.Getenv)
	if err != nil {
		return audit.Report{}, err
	}
	return working(a, auditing, func() (audit.Report, error) {
		read, err := p.Read(ctx)
		if err != nil {
			return audit.Report{}, err
		}
		tables := foreign.Tables{SeatsPerStudent: p.SeatsPerStudent, HasCounter: read.HasCounter}
		for _, t := range read.Teachers {
			tables.Teachers = append(tables.Teachers, selection.Teacher{ID: selection.TeacherID(t.ID()), Name: t.Row["name"], Capacity: t.Capacity, Remain: t.Remain})
		}
		for _, seat := range read.Seats {
			tables.Seats = append(tables.Seats, selection.Record{Student: selection.StudentID(seat.StudentID), State: selection.Selected, Teacher: selection.TeacherID(seat.TeacherID)})
		}
		return foreign.AuditTables(tables), nil
	})
}
