package store

import (
	"database/sql"
	"slices"

	"github.com/goccy/go-json"

	"github.com/duoselect/duoselect/selection"
)

// Listers lists by ID the students whose list in this round names a teacher.
func (snap *Snapshot) Listers(teacher selection.TeacherID) ([]Applicant, error) {
	return snap.naming("choices", teacher, func(r selection.Record) bool { return snap.Cohort.Round.Listed(r, teacher) })
}

// RejectedBy lists by ID the students whom a teacher has rejected in this round.
func (snap *Snapshot) RejectedBy(teacher selection.TeacherID) ([]Applicant, error) {
	return snap.naming("rejected_by", teacher, func(r selection.Record) bool {
		_, rejected := r.RejectedBy.LastAnswer(teacher, snap.Cohort.Round.ID)
		return rejected
	})
}

// naming finds the records whose JSON column has a teacher's ID, and keeps those that fit. It
// reads every record: an index would slow each decision for the sake of a rare question.
func (snap *Snapshot) naming(jsonColumn string, teacher selection.TeacherID, fits func(selection.Record) bool) ([]Applicant, error) {
	ids, err := column[selection.StudentID](snap, "SELECT student_id FROM choose_record WHERE INSTR("+jsonColumn+", ?) > 0", asInJSON(string(teacher)))
	if err != nil {
		return nil, err
	}
	found, err := snap.applicantsByID(ids)
	return slices.DeleteFunc(found, func(a Applicant) bool { return a.Student.Removed || !fits(a.Record) }), err
}

func asInJSON(id string) string {
	quoted, _ := json.Marshal(id) // a string always encodes
	return string(quoted)
}

// RecordsAsking lists the records that wait with a teacher or a topic, or have it on their list,
// without their majors. It may list some others too. Like naming, it reads every record.
func (snap *Snapshot) RecordsAsking(choice selection.Choice) ([]selection.Record, error) {
	return collect(snap, recordScanner(), selectOwnColumns+"WHERE status = ? AND (teacher_id = ? OR INSTR(choices, ?) > 0)",
		string(selection.Selecting), string(choice.Teacher), asInJSON(choice.String()))
}

// Statements is those of some students who wrote one.
func (snap *Snapshot) Statements(students []selection.StudentID) (map[selection.StudentID]string, error) {
	statements := map[selection.StudentID]string{}
	return statements, snap.eachIn("SELECT student_id, statement FROM student_statement WHERE student_id IN", keysOf(students), "", func(rows *sql.Rows) error {
		var student, statement string
		err := rows.Scan(&student, &statement)
		statements[selection.StudentID(student)] = statement
		return err
	})
}

// RankingOf is one teacher's in the current round, best first.
func (snap *Snapshot) RankingOf(teacher selection.TeacherID) ([]selection.StudentID, error) {
	const query = "SELECT student_id FROM ranking WHERE round_id = ? AND teacher_id = ? ORDER BY position"
	return column[selection.StudentID](snap, query, snap.Cohort.Round.ID, string(teacher))
}
