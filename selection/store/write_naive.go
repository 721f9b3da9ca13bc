package store

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// naiveThinkTime stands for the network and the application between a read and its write.
const naiveThinkTime = 2 * time.Millisecond

// ApplyNaively is how ordinary systems get it wrong: the same rules, but separate
// statements with no transaction, lock, version check or receipt.
func (s *Store) ApplyNaively(ctx context.Context, cmd *selection.Command) (selection.Outcome, error) {
	tx := s.on(ctx, s.decisions)
	if err := tx.loadCohort(); err != nil {
		return selection.Outcome{}, err
	}
	if tx.Cohort.Kind != selection.Control {
		return selection.Outcome{}, selection.Errorf("the naive strategy serves only a control cohort")
	}
	ledger, err := tx.load([]*selection.Command{cmd})
	if err != nil {
		return selection.Outcome{}, err
	}
	clear(ledger.Receipts)
	outcome := ledger.Apply(cmd)
	if outcome.Code != selection.OK {
		return outcome, nil
	}
	time.Sleep(naiveThinkTime)
	return outcome, tx.overwrite(ledger)
}

func (tx *Tx) overwrite(ledger *selection.Ledger) error {
	for id, before := range ledger.RecordsBefore {
		// Replace the row that was read. Whoever read it too adds a second one.
		if _, err := tx.exec("DELETE FROM choose_record WHERE student_id = ? AND version = ?", string(id), before.Version); err != nil {
			return err
		}
		after := ledger.Records[id]
		if _, err := tx.exec("INSERT INTO choose_record (student_id, teacher_id, status, version, choices, topic_id, student_type) VALUES (?, ?, ?, ?, ?, ?, ?)",
			string(id), orNull(after.Teacher), string(after.State), after.Version, choicesValue(after.Choices), orNull(after.Topic), after.Type); err != nil {
			return err
		}
	}
	for id := range ledger.TeachersBefore {
		teacher := ledger.Teachers[id]
		if _, err := tx.exec("UPDATE teacher SET remain = ?, quotas = ? WHERE id = ?", teacher.Remain, listValue(teacher.Quotas), string(id)); err != nil {
			return err
		}
	}
	if err := tx.writeTopics(ledger); err != nil {
		return err
	}
	return tx.addEntries(ledger.Entries)
}
