package store

import (
	"database/sql"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

var (
	_ = convertAfter("rules.sql", (*Tx).countFormat1Passes)
	_ = convertAfter("rules.sql", (*Tx).dateFormat1Rejections)
)

// countFormat1Passes puts a running ranked round in the pass that its journalled advances have reached.
func (tx *Tx) countFormat1Passes() error {
	round := tx.Cohort.Round
	if !round.HidesResults() {
		return nil
	}
	round.Advances, round.SentAhead = 0, true
	const notes = "SELECT at, detail FROM journal WHERE action = 'note' AND actor = 'office' AND round_id = ? AND detail IS NOT NULL ORDER BY id"
	err := tx.each(notes, []any{round.ID}, func(rows *sql.Rows) error {
		var at int64
		var text string
		err := rows.Scan(&at, &text)
		if strings.HasPrefix(text, "advanced the round ") {
			round.Advances, round.AdvancedAt, round.Placed = round.Advances+1, timeOf(at), false
		}
		round.Placed = round.Placed || strings.HasPrefix(text, "placed ")
		return err
	})
	if err != nil {
		return err
	}
	return tx.SaveRound(round)
}

// dateFormat1Rejections marks those of the running round, so that they can be undone, and are lifted if it is cancelled.
func (tx *Tx) dateFormat1Rejections() error {
	if !tx.Cohort.Round.Running() {
		return nil
	}
	type pair struct {
		student selection.StudentID
		teacher selection.TeacherID
	}
	versions := map[pair]int64{}
	var students []selection.StudentID
	const rejections = "SELECT student_id, teacher_id, after_version FROM journal WHERE action = 'reject' AND code = 'ok' AND round_id = ?"
	err := tx.each(rejections, []any{tx.Cohort.Round.ID}, func(rows *sql.Rows) error {
		var p pair
		var version int64
		err := rows.Scan(&p.student, &p.teacher, &version)
		versions[p], students = version, append(students, p.student)
		return err
	})
	if err != nil || len(students) == 0 {
		return err
	}
	records, garbled, err := tx.RecordRows(students...)
	if err != nil {
		return err
	}
	var dated []selection.Record
	for _, r := range records {
		if garbled[r.Student] {
			continue // it stays as it is, for the audit to find
		}
		for i, rejection := range r.RejectedBy {
			if version, ok := versions[pair{r.Student, rejection.Teacher}]; ok {
				r.RejectedBy[i].Round, r.RejectedBy[i].Latest = tx.Cohort.Round.ID, version == r.Version
			}
		}
		garbled[r.Student], dated = true, append(dated, r) // once, even where damage doubled the row
	}
	return tx.updateMany(bulkUpdate{table: "choose_record", set: []string{"rejected_by"}, key: "student_id"}, len(dated), func(args []any, i int) []any {
		return append(args, listValue(dated[i].RejectedBy), string(dated[i].Student))
	})
}
