package store

import (
	"cmp"
	"database/sql"
	"errors"

	"github.com/duoselect/duoselect/selection"
)

const (
	// A selection by teacher fills only these, and every value costs time to send and parse.
	commonEntryColumns = `at, round_id, request_id, token, fingerprint, actor, action, student_id, teacher_id,
		code, after_status, after_teacher, after_version`
	// entryTopicColumns are NULL outside a round by topic.
	entryTopicColumns = "COALESCE(topic_id, ''), COALESCE(from_topic_id, ''), COALESCE(after_topic, '')"
	selectEntries     = "SELECT id, detail, " + commonEntryColumns + ", from_teacher_id, choices, actor_id, reason, facts, were_full, " +
		entryTopicColumns + " FROM journal WHERE "
)

func scanEntry(rows *sql.Rows, e *selection.Entry) (err error) {
	var at int64
	var token, choices, facts, wereFull []byte
	var legacyText, actorID, reason sql.NullString
	if err := rows.Scan(&e.ID, &legacyText, &at, &e.Round, &e.RequestID, &token, &e.Fingerprint, &e.Actor.Role, &e.Action,
		&e.Student, &e.Teacher, &e.Code, &e.After.State, &e.After.Teacher, &e.After.Version, &e.From, &choices, &actorID, &reason, &facts,
		&wereFull, &e.Topic, &e.FromTopic, &e.After.Topic); err != nil {
		return err
	}
	e.At, e.Reason, e.LegacyText = timeOf(at), reason.String, legacyText.String
	e.Actor.ID = cmp.Or(actorID.String, impliedActorID(e))
	copy(e.Token[:], token)
	if e.WereFull, err = choicesOf(wereFull); err != nil {
		return selection.Errorf("journal row %d: %w", e.ID, err)
	}
	return decodeEntry(e, choices, facts)
}

// decodeEntry reads the columns that hold JSON.
func decodeEntry(e *selection.Entry, choices, facts []byte) error {
	var choicesErr, factsErr error
	e.Choices, choicesErr = choicesOf(choices)
	e.Facts, factsErr = factsOf(facts)
	if err := errors.Join(choicesErr, factsErr); err != nil {
		return selection.Errorf("journal row %d: %w", e.ID, err)
	}
	return nil
}

// entries lists the journal rows that meet a condition, oldest first.
func (snap *Snapshot) entries(where string, args ...any) ([]selection.Entry, error) {
	return collect(snap, scanEntry, selectEntries+where+" ORDER BY id", args...)
}

// aboutNoStudent picks the notes on rounds, teachers and the office. They are few, and the index of students finds them.
const aboutNoStudent = "student_id = ''"

// idBeforeRound is a journal ID below all of a round's, so that a query can skip earlier rounds.
// Rounds change under the cohort's lock, so their rows never interleave.
func (snap *Snapshot) idBeforeRound(round int64) (id int64, err error) {
	// Given MAX(id), a database may walk the whole journal backwards.
	err = snap.queryRow("SELECT COALESCE(MAX(id + 0), 0) FROM journal WHERE "+aboutNoStudent+" AND round_id < ?", round).Scan(&id)
	return id, err
}

// RepairEntries is what repairs did since the current round was created.
func (snap *Snapshot) RepairEntries() ([]selection.Entry, error) {
	return snap.entries("actor = ? AND round_id = ?", string(selection.RoleRepair), snap.Cohort.Round.ID)
}
