package store

import "github.com/duoselect/duoselect/selection"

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
	query := selectEntries + "token IS NULL AND action IN (" + placeholders(len(actions)) + ") AND round_id = ? ORDER BY id + 0"
	return collect(snap, scanEntry, query, append(keysOf(actions), snap.Cohort.Round.ID)...)
}

// LatestRepairs lists what repairs did in any round, newest first.
func (snap *Snapshot) LatestRepairs(limit int) ([]selection.Entry, error) {
	return collect(snap, scanEntry, selectEntries+"token IS NULL AND actor = ? ORDER BY id + 0 DESC LIMIT ?", string(selection.RoleRepair), limit)
}
