package store

import (
	"database/sql"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

const (
	// A selection fills only these, and every value costs time to send and parse.
	commonEntryColumns = `at, round_id, request_id, token, fingerprint, actor, action, student_id, teacher_id,
		code, after_status, after_teacher, after_version`
	entryColumns = commonEntryColumns + ", from_teacher_id, choices, detail"
)

func (tx *Tx) addEntries(entries []selection.Entry) error {
	columns := commonEntryColumns
	whole := slices.ContainsFunc(entries, func(e selection.Entry) bool { return e.From != "" || len(e.Choices) > 0 || e.Detail != "" })
	if whole {
		columns = entryColumns
	}
	return tx.insertMany("journal ("+columns+")", len(entries), func(args []any, i int) []any {
		e := &entries[i]
		var token any
		if !e.Token.IsZero() {
			token = e.Token[:]
		}
		args = append(args, micros(e.At), e.Round, e.RequestID, token, e.Fingerprint, string(e.Actor), string(e.Action),
			string(e.Student), string(e.Teacher), string(e.Code), string(e.After.State), string(e.After.Teacher), e.After.Version)
		if whole {
			args = append(args, string(e.From), listValue(e.Choices), orNull(e.Detail))
		}
		return args
	})
}

func scanEntry(rows *sql.Rows, e *selection.Entry) (err error) {
	var at int64
	var token, choices []byte
	var detail sql.NullString
	if err := rows.Scan(&e.ID, &at, &e.Round, &e.RequestID, &token, &e.Fingerprint, &e.Actor, &e.Action,
		&e.Student, &e.Teacher, &e.Code, &e.After.State, &e.After.Teacher, &e.After.Version, &e.From, &choices, &detail); err != nil {
		return err
	}
	e.At, e.Detail = timeOf(at), detail.String
	copy(e.Token[:], token)
	e.Choices, err = listOf[selection.TeacherID](choices)
	return err
}

// entries lists the journal rows that meet a condition, oldest first.
func (tx *Tx) entries(where string, args ...any) ([]selection.Entry, error) {
	return collect(tx, scanEntry, "SELECT id, "+entryColumns+" FROM journal WHERE "+where+" ORDER BY id", args...)
}

// RepairEntries is what repairs did since the current round was created.
func (tx *Tx) RepairEntries() ([]selection.Entry, error) {
	return tx.entries("actor = ? AND round_id = ?", string(selection.RoleRepair), tx.Cohort.Round.ID)
}
