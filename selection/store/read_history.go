package store

import (
	"math"

	"github.com/duoselect/duoselect/selection"
)

// about is the condition for the journal rows about a student or a teacher. A teacher's are found
// by reading the whole journal: an index would slow every decision for the sake of a rare question.
func about(person selection.Actor) (where string, args []any) {
	if person.Role == selection.RoleTeacher {
		return "(teacher_id = ? OR from_teacher_id = ?)", []any{person.ID, person.ID}
	}
	return "student_id = ?", []any{person.ID}
}

// EndOfJournal is an ID after every entry's.
const EndOfJournal int64 = math.MaxInt64

// EntriesAfter is the next limit entries about a person after the one with an ID, oldest first.
func (snap *Snapshot) EntriesAfter(person selection.Actor, id int64, limit int) ([]selection.Entry, error) {
	where, args := about(person)
	return snap.entriesIn("id", limit, where+" AND id > ?", append(args, id)...)
}

// EntriesBefore is the last limit entries about a person before the one with an ID, newest first.
func (snap *Snapshot) EntriesBefore(person selection.Actor, id int64, limit int) ([]selection.Entry, error) {
	where, args := about(person)
	return snap.entriesIn("id DESC", limit, where+" AND id < ?", append(args, id)...)
}

// ListBefore is the last list filed for a student before the entry with an ID, if there was one.
func (snap *Snapshot) ListBefore(student selection.StudentID, id int64) ([]selection.Choice, error) {
	filed, err := snap.entriesIn("id DESC", 1, "student_id = ? AND action = ? AND code = ? AND id < ?",
		string(student), string(selection.Choose), string(selection.OK), id)
	if len(filed) == 0 {
		return nil, err
	}
	return filed[0].Choices, err
}

// entriesIn is the first limit journal rows, in an order, that meet a condition. It finds
// their IDs first, since MySQL unpacks every wanted column of each row that it passes over.
func (snap *Snapshot) entriesIn(order string, limit int, where string, args ...any) ([]selection.Entry, error) {
	found := "SELECT id FROM journal WHERE " + where + " ORDER BY " + order + " LIMIT ?"
	return collect(snap, scanEntry, selectEntries+"id IN (SELECT id FROM ("+found+") AS wanted) ORDER BY "+order, append(args, limit)...)
}
