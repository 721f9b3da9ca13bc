package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// RecordsWith lists the records of those who hold a seat with a teacher, or wait with them.
func (snap *Snapshot) RecordsWith(teacher selection.TeacherID) ([]selection.Record, error) {
	return collect(snap, recordScanner(), selectRecords+"WHERE teacher_id = ? ORDER BY student_id", string(teacher))
}

// StudentTypes lists the types that students have, in each of their spellings.
func (snap *Snapshot) StudentTypes() ([]string, error) {
	return column[string](snap, "SELECT DISTINCT type FROM student WHERE type <> '' ORDER BY type")
}

// RoundNotes lists the current round's notes of some actions, oldest first.
func (snap *Snapshot) RoundNotes(actions ...selection.Action) ([]selection.Entry, error) {
	query := selectEntries + aboutNoStudent + " AND action IN (" + placeholders(len(actions)) + ") AND round_id = ? ORDER BY id + 0"
	return collect(snap, scanEntry, query, append(keysOf(actions), snap.Cohort.Round.ID)...)
}

// LatestRepairs lists what repairs did in any round, newest first.
func (snap *Snapshot) LatestRepairs(limit int) ([]selection.Entry, error) {
	return collect(snap, scanEntry, selectEntries+"token IS NULL AND actor = ? ORDER BY id + 0 DESC LIMIT ?", string(selection.RoleRepair), limit)
}

const unseated = "status NOT IN " + heldStatuses

// UnseatedRecords lists the records that hold no seat, without their majors.
func (snap *Snapshot) UnseatedRecords() ([]selection.Record, error) {
	return collect(snap, recordScanner(), selectOwnColumns+"WHERE "+unseated)
}

// UnseatedStudents lists the students whose records hold no seat.
func (snap *Snapshot) UnseatedStudents() ([]selection.Student, error) {
	return collect(snap, scanStudent, "SELECT "+studentColumns+" FROM student WHERE id IN (SELECT student_id FROM choose_record WHERE "+unseated+")")
}

// SeatGroup is the students who hold the same kind of seat in the same state.
type SeatGroup struct {
	selection.Seat
	State    selection.State
	Students int
}

// SeatGroups counts all the seats that are held.
func (snap *Snapshot) SeatGroups() ([]SeatGroup, error) {
	const query = "SELECT COALESCE(teacher_id, ''), COALESCE(topic_id, ''), student_type, status, COUNT(*) FROM choose_record WHERE status IN " +
		heldStatuses + " GROUP BY teacher_id, status, topic_id, student_type"
	return collect(snap, func(rows *sql.Rows, g *SeatGroup) error {
		return rows.Scan((*string)(&g.Teacher), (*string)(&g.Topic), &g.Type, (*string)(&g.State), &g.Students)
	}, query)
}
