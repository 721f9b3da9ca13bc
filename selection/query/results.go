package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Results is the seats that have been published, for paper and the public notice.
type Results struct {
	Cohort selection.Cohort
	Seats  []Result // by class, then by student
	// Unpublished counts the seats that are held and left out.
	Unpublished int
}

// Result is one student's published seat.
type Result struct {
	Student selection.Student
	Teacher selection.Teacher
	Topic   string // its title, if the seat has one
	Round   string
}

// Results reads the published seats.
func (r *Reader) Results(ctx context.Context) (results Results, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		results, err = loadResults(snap)
		return err
	})
	return results, err
}

func loadResults(snap *store.Snapshot) (results Results, err error) {
	people, err := LoadEnrolled(snap)
	if err != nil {
		return results, err
	}
	rounds, err := snap.Rounds()
	if err != nil {
		return results, err
	}
	var lastPublished int64
	for _, round := range rounds {
		if round.Status == selection.Published {
			lastPublished = round.ID
		}
	}
	roundOf := Keyed(rounds, func(r selection.Round) int64 { return r.ID })
	results.Cohort = snap.Cohort
	for id, record := range people.Records {
		if record.PublishedBy(lastPublished) {
			results.Seats = append(results.Seats, Result{people.Students[id], people.Teachers[record.Teacher], people.Topics[record.Topic].Title, roundOf[record.Round].Name})
		} else if record.Seat() != "" {
			results.Unpublished++
		}
	}
	slices.SortFunc(results.Seats, func(a, b Result) int {
		return cmp.Or(cmp.Compare(ClassOf(a.Student), ClassOf(b.Student)), cmp.Compare(a.Student.ID, b.Student.ID))
	})
	return results, nil
}

// NoticeRow is all that the public may know of one result.
type NoticeRow struct{ MaskedID, Student, Major, Teacher, Department, Topic string }

// Notice is the results as the public may read them. They go by major and name, since the
// order of the numbers would give their hidden digits away.
func (r Results) Notice() []NoticeRow {
	rows := make([]NoticeRow, len(r.Seats))
	for i, seat := range r.Seats {
		rows[i] = NoticeRow{selection.MaskID(seat.Student.ID), seat.Student.Name, seat.Student.Major, seat.Teacher.Name, seat.Teacher.Department, seat.Topic}
	}
	slices.SortFunc(rows, func(a, b NoticeRow) int {
		return cmp.Or(cmp.Compare(a.Major, b.Major), cmp.Compare(a.Student, b.Student), cmp.Compare(a.MaskedID, b.MaskedID), cmp.Compare(a.Teacher, b.Teacher))
	})
	return rows
}

// Cohort reads the cohort's settings and its current round.
func (r *Reader) Cohort(ctx context.Context) (selection.Cohort, error) {
	return r.view(ctx, func(*store.Snapshot) error { return nil })
}

// ClassOf is the student's class or, where the roster gave none, their major. Paper is handed out by it.
func ClassOf(s selection.Student) string { return cmp.Or(s.Class, s.Major) }
