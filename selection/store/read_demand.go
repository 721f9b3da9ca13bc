package store

import (
	"database/sql"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Choosers is the students who have asked for a teacher, with or without luck, in a round that
// was not cancelled: a record back in Init no longer shows it. Given IDs, it looks at those alone.
func (snap *Snapshot) Choosers(only ...selection.StudentID) (map[selection.StudentID]bool, error) {
	if keys := keysOf(only); len(keys) > 0 {
		return snap.choosers("SELECT student_id FROM journal WHERE "+asked+" AND student_id IN ("+placeholders(len(keys))+")", keys...)
	}
	return snap.allChoosers("SELECT student_id FROM journal WHERE " + asked + " AND id > ?")
}

// ChoosersInInit is those of Choosers who have neither a seat nor a list. It reads only their part of the journal.
func (snap *Snapshot) ChoosersInInit() (map[selection.StudentID]bool, error) {
	// Given EXISTS, MySQL would turn the query round and read the whole journal.
	return snap.allChoosers("SELECT student_id FROM choose_record r WHERE status = '" + string(selection.Init) +
		"' AND (SELECT 1 FROM journal WHERE student_id = r.student_id AND " + asked + " AND id > ? LIMIT 1) IS NOT NULL")
}

// allChoosers gives the query, as its last argument, a journal ID up to which every round was cancelled.
func (snap *Snapshot) allChoosers(query string) (map[selection.StudentID]bool, error) {
	var firstRound int64
	err := snap.queryRow("SELECT COALESCE(MIN(id), ?) FROM selection_round WHERE status <> ?", snap.Cohort.Round.ID+1, string(selection.Cancelled)).Scan(&firstRound)
	if err != nil {
		return nil, err
	}
	start, err := snap.idBeforeRound(firstRound)
	if err != nil {
		return nil, err
	}
	return snap.choosers(query, start)
}

// asked picks the journal's rows in which a student asked for a teacher. choosers gives its arguments.
const asked = "action IN (?, ?) AND code IN (?, ?, ?) AND round_id IN (SELECT id FROM selection_round WHERE status <> ?)"

func (snap *Snapshot) choosers(query string, more ...any) (map[selection.StudentID]bool, error) {
	args := append([]any{
		string(selection.Select), string(selection.Choose),
		string(selection.OK), string(selection.Full), string(selection.NotEligible), string(selection.Cancelled),
	}, more...)
	choosers := map[selection.StudentID]bool{}
	err := snap.each(query, args, func(rows *sql.Rows) error {
		var id string
		err := rows.Scan(&id)
		choosers[selection.StudentID(id)] = true
		return err
	})
	return choosers, err
}

// Demand counts, for each teacher, the students who asked for them in the current rush or apply round,
// with or without luck, or who put them first in the current ranked round.
func (snap *Snapshot) Demand() (map[selection.TeacherID]int, error) {
	start, err := snap.idBeforeRound(snap.Cohort.Round.ID)
	switch {
	case err != nil:
		return nil, err
	case snap.Cohort.Round.Mode == selection.Ranked:
		return snap.firstChoices(start)
	}
	return snap.askers(start)
}

// askers counts each wish that a selection tried, among its backups too. SQL could count only the last.
func (snap *Snapshot) askers(after int64) (map[selection.TeacherID]int, error) {
	const query = "SELECT student_id, teacher_id, were_full FROM journal WHERE id > ? AND round_id = ? AND action IN (?, ?) AND code IN (?, ?)"
	args := []any{after, snap.Cohort.Round.ID, string(selection.Select), string(selection.Switch), string(selection.OK), string(selection.Full)}
	demand, asked := map[selection.TeacherID]int{}, map[string][]selection.TeacherID{}
	var student, teacher string
	var stored sql.RawBytes
	return demand, snap.each(query, args, func(rows *sql.Rows) error {
		if err := rows.Scan(&student, &teacher, &stored); err != nil {
			return err
		}
		full, err := choicesOf(stored)
		teachers := asked[student]
		for _, wish := range append(full, selection.Choice{Teacher: selection.TeacherID(teacher)}) {
			if !slices.Contains(teachers, wish.Teacher) {
				teachers = append(teachers, wish.Teacher)
				demand[wish.Teacher]++
			}
		}
		asked[student] = teachers
		return err
	})
}

// firstChoices goes by each student's last change of list, which left them waiting with their first choice.
// One pass in order costs less than grouping by student in SQL.
func (snap *Snapshot) firstChoices(after int64) (map[selection.TeacherID]int, error) {
	const query = "SELECT student_id, after_teacher FROM journal WHERE id > ? AND round_id = ? AND action IN (?, ?) AND code = ? ORDER BY id"
	args := []any{after, snap.Cohort.Round.ID, string(selection.Choose), string(selection.Withdraw), string(selection.OK)}
	latest := map[string]string{}
	var student, teacher string
	err := snap.each(query, args, func(rows *sql.Rows) error {
		err := rows.Scan(&student, &teacher)
		latest[student] = teacher
		return err
	})
	demand := map[selection.TeacherID]int{}
	for _, teacher := range latest {
		demand[selection.TeacherID(teacher)]++
	}
	return demand, err
}
