package query

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// PageRequest asks for some of a teacher's students, by ID.
type PageRequest struct {
	Teacher  selection.TeacherID
	Accepted bool // instead of those who wait for an answer
	After    selection.StudentID
	Size     int // at least 1
}

// ApplicantPage is some of a teacher's students.
type ApplicantPage struct {
	Applicants []store.Applicant
	Total      int                 // on all pages
	Next       selection.StudentID // the After of the next page, if there is one
}

// Applicants reads a page of a teacher's students, as far as the teacher may see them.
func (r *Reader) Applicants(ctx context.Context, request PageRequest) (page ApplicantPage, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		page, err = request.read(snap, r.now())
		return err
	})
	return page, err
}

// state is that of the students asked for. shown is false while the teacher may see none of them.
func (p PageRequest) state(round selection.Round, now time.Time) (state selection.State, shown bool) {
	if p.Accepted {
		return selection.Confirmed, true
	}
	return round.AwaitsAnswer(now)
}

func (p PageRequest) count(snap *store.Snapshot, now time.Time) (int, error) {
	state, shown := p.state(snap.Cohort.Round, now)
	if !shown {
		return 0, nil
	}
	return snap.CountApplicants(p.Teacher, state)
}

func (p PageRequest) read(snap *store.Snapshot, now time.Time) (page ApplicantPage, err error) {
	if page.Total, err = p.count(snap, now); err != nil || page.Total == 0 {
		return page, err
	}
	state, _ := p.state(snap.Cohort.Round, now)
	page.Applicants, err = snap.Applicants(p.Teacher, state, p.After, p.Size+1)
	if len(page.Applicants) > p.Size {
		page.Applicants = page.Applicants[:p.Size]
		page.Next = page.Applicants[p.Size-1].Record.Student
	}
	return page, err
}
