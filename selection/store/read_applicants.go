package store

import (
	"database/sql"
	"math"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// ApplicantPageQuery finds a page of a teacher's students from the covering index alone.
const ApplicantPageQuery = "SELECT student_id FROM choose_record WHERE teacher_id = ? AND status = ? AND student_id > ? ORDER BY student_id LIMIT ?"

// Applicant is a student with their record.
type Applicant struct {
	Student selection.Student
	Record  selection.Record
}

// CountApplicants counts a teacher's students in one state.
func (snap *Snapshot) CountApplicants(teacher selection.TeacherID, state selection.State) (total int, err error) {
	if snap.mayBeEarly(state) {
		all, err := snap.Applicants(teacher, state, "", math.MaxInt32)
		return len(all), err
	}
	err = snap.queryRow("SELECT COUNT(*) FROM choose_record WHERE teacher_id = ? AND status = ?", string(teacher), string(state)).Scan(&total)
	return total, err
}

// mayBeEarly reports whether the index may list students whose pass has not come.
func (snap *Snapshot) mayBeEarly(state selection.State) bool {
	return state == selection.Selecting && snap.Cohort.Round.SentAhead
}

// Applicants lists up to limit of a teacher's students in one state, by ID, after the given
// one. It gives only what the teacher may see of them.
func (snap *Snapshot) Applicants(teacher selection.TeacherID, state selection.State, after selection.StudentID, limit int) ([]Applicant, error) {
	if !snap.mayBeEarly(state) {
		return snap.applicants(teacher, state, after, limit)
	}
	all, err := snap.applicants(teacher, state, after, math.MaxInt32)
	all = slices.DeleteFunc(all, func(a Applicant) bool { return snap.Cohort.Round.Early(a.Record) })
	return all[:min(len(all), limit)], err
}

func (snap *Snapshot) applicants(teacher selection.TeacherID, state selection.State, after selection.StudentID, limit int) ([]Applicant, error) {
	ids, err := column[selection.StudentID](snap, ApplicantPageQuery, string(teacher), string(state), string(after), limit)
	if err != nil {
		return nil, err
	}
	return snap.applicantsByID(ids)
}

func (snap *Snapshot) applicantsByID(ids []selection.StudentID) ([]Applicant, error) {
	found, err := snap.StudentsByID(ids)
	if err != nil {
		return nil, err
	}
	students := make(map[selection.StudentID]selection.Student, len(found))
	for _, student := range found {
		students[student.ID] = student.ShownToTeacher(snap.Cohort.Round)
	}
	var page []Applicant
	scanRecord := recordScanner()
	err = snap.eachIn(selectRecords+"WHERE student_id IN", keysOf(ids), "ORDER BY student_id", func(rows *sql.Rows) error {
		var record selection.Record
		err := scanRecord(rows, &record)
		page = append(page, Applicant{students[record.Student], record})
		return err
	})
	return page, err
}
