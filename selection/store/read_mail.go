package store

import (
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

const selectMail = "SELECT id, kind, role, person_id, ref, asked_by, state, queued, due, refusals, cause, reply FROM mail WHERE "

func scanMail(rows *sql.Rows, m *selection.Mail) error {
	var queued, due int64
	err := rows.Scan(&m.ID, &m.Kind, &m.To.Role, &m.To.ID, &m.Ref, &m.AskedBy, &m.State, &queued, &due, &m.Refusals, &m.Problem.Cause, &m.Problem.Reply)
	m.Queued, m.Due = timeOf(queued), timeOf(due)
	return err
}

// NextMail is the mail that has been due longest at now. An empty kind is any.
func (snap *Snapshot) NextMail(kind selection.MailKind, now time.Time) (selection.Mail, bool, error) {
	return first(collect(snap, scanMail, selectMail+"state = ? AND due <= ? AND ? IN ('', kind) ORDER BY due, id LIMIT 1",
		string(selection.MailWaiting), micros(now), string(kind)))
}

// LatestMail is each person's latest mail of a kind.
func (snap *Snapshot) LatestMail(kind selection.MailKind) (map[selection.Actor]selection.Mail, error) {
	all, err := collect(snap, scanMail, selectMail+"kind = ? ORDER BY id", string(kind))
	latest := make(map[selection.Actor]selection.Mail, len(all))
	for _, m := range all {
		latest[m.To] = m
	}
	return latest, err
}

// TroubledMail lists the mail that failed or waits after a refusal, latest first.
func (snap *Snapshot) TroubledMail() ([]selection.Mail, error) {
	return collect(snap, scanMail, selectMail+"state IN (?, ?) AND cause <> '' ORDER BY id DESC", string(selection.MailFailed), string(selection.MailWaiting))
}

// CountMail counts the mail in each state. An empty kind is any.
func (snap *Snapshot) CountMail(kind selection.MailKind) (map[selection.MailState]int, error) {
	counts := map[selection.MailState]int{}
	return counts, snap.each("SELECT state, COUNT(*) FROM mail WHERE ? IN ('', kind) GROUP BY state", []any{string(kind)}, func(rows *sql.Rows) error {
		var state selection.MailState
		var n int
		err := rows.Scan(&state, &n)
		counts[state] = n
		return err
	})
}

// MailDelivery is how sending stands.
func (snap *Snapshot) MailDelivery() (selection.MailDelivery, error) {
	delivery, _, err := first(collect(snap, func(rows *sql.Rows, d *selection.MailDelivery) error {
		var last, until int64
		err := rows.Scan(&last, &d.Setbacks, &d.Problem.Cause, &d.Problem.Reply, &until)
		d.LastAttempt, d.PausedUntil = timeOf(last), timeOf(until)
		return err
	}, "SELECT last_attempt, setbacks, cause, reply, paused_until FROM mail_delivery"))
	return delivery, err
}

// MailRequests counts the office's requests for mail. In a transaction it keeps any other waiting.
func (snap *Snapshot) MailRequests() (n int64, err error) {
	err = snap.queryRow("SELECT mail_requests FROM service" + snap.rowLock).Scan(&n)
	return n, err
}

// NoticeCursor is how far notices have been queued. Its version is 0 until mail is first turned on.
func (snap *Snapshot) NoticeCursor() (cursor selection.NoticeCursor, version int64, err error) {
	err = snap.each("SELECT version, place FROM mail_cursor", nil, func(rows *sql.Rows) error {
		var place []byte
		if err := rows.Scan(&version, &place); err != nil {
			return err
		}
		return json.Unmarshal(place, &cursor)
	})
	return cursor, version, err
}

// LastEntryID is 0 if the journal is empty.
func (snap *Snapshot) LastEntryID() (id int64, err error) {
	err = snap.queryRow("SELECT COALESCE(MAX(id), 0) FROM journal").Scan(&id)
	return id, err
}

// Entry finds one journal row.
func (snap *Snapshot) Entry(id int64) (selection.Entry, bool, error) {
	return first(snap.entries("id = ?", id))
}

// gapsPerRead keeps a condition well within SQLite's limit on the depth of an expression.
const gapsPerRead = 200

// Unread lists the IDs of the journal rows in a cursor's gaps, and of up to limit past it.
// Of those rows it reads only what others than students did, so a rush costs it little.
func (snap *Snapshot) Unread(cursor selection.JournalCursor, limit int) (ids []int64, entries []selection.Entry, err error) {
	for gaps := range slices.Chunk(cursor.Gaps, gapsPerRead) {
		var bounds []any
		for _, gap := range gaps {
			bounds = append(bounds, gap.First, gap.Last)
		}
		late, err := snap.entries(strings.Repeat(" OR id BETWEEN ? AND ?", len(gaps))[len(" OR "):], bounds...)
		if err != nil {
			return nil, nil, err
		}
		for _, e := range late {
			if ids = append(ids, e.ID); e.Actor.Role != selection.RoleStudent {
				entries = append(entries, e)
			}
		}
	}
	newer, err := column[int64](snap, "SELECT id FROM journal WHERE id > ? ORDER BY id LIMIT ?", cursor.Last, limit)
	if err != nil || len(newer) == 0 {
		return ids, entries, err
	}
	others, err := snap.entries("id BETWEEN ? AND ? AND actor <> ?", newer[0], newer[len(newer)-1], string(selection.RoleStudent))
	return append(ids, newer...), append(entries, others...), err
}

// RecordsIn lists the records in one state.
func (snap *Snapshot) RecordsIn(state selection.State) ([]selection.Record, error) {
	return collect(snap, recordScanner(), selectRecords+"WHERE status = ?", string(state))
}

// LatestArrivals says when each teacher last got a student who is now in the state.
func (snap *Snapshot) LatestArrivals(state selection.State) (map[selection.TeacherID]time.Time, error) {
	arrivals := map[selection.TeacherID]time.Time{}
	const query = "SELECT teacher_id, MAX(since) FROM choose_record WHERE status = ? AND teacher_id <> '' GROUP BY teacher_id"
	return arrivals, snap.each(query, []any{string(state)}, func(rows *sql.Rows) error {
		var teacher selection.TeacherID
		var since int64
		err := rows.Scan(&teacher, &since)
		arrivals[teacher] = timeOf(since)
		return err
	})
}

// CodeIssue identifies the access code that someone has. It is zero if they have none.
func (snap *Snapshot) CodeIssue(who selection.Actor) (issue int64, err error) {
	stored, _, err := first(column[[]byte](snap, "SELECT credential FROM account WHERE role = ? AND id = ?", string(who.Role), who.ID))
	var credential auth.Credential
	copy(credential[:], stored)
	return credential.Issue(), err
}

// ReaderLanguages finds the language in which each of some people last read the pages, if they have.
func (snap *Snapshot) ReaderLanguages(people ...selection.Actor) (map[selection.Actor]selection.Lang, error) {
	languages := map[selection.Actor]selection.Lang{}
	ids := make([]string, len(people))
	for i, person := range people {
		ids[i] = person.ID
	}
	return languages, snap.eachIn("SELECT role, id, lang FROM reader_language WHERE role IN ('student', 'teacher') AND id IN", keysOf(ids), "", func(rows *sql.Rows) error {
		var reader selection.Actor
		var lang selection.Lang
		err := rows.Scan(&reader.Role, &reader.ID, &lang)
		languages[reader] = lang
		return err
	})
}
