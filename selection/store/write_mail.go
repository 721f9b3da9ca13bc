package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// UpdateMail is Update for a change to the tables of mail alone. It takes no lock
// that a decision needs on MySQL, and leaves tx.Cohort empty.
func (s *Store) UpdateMail(ctx context.Context, change func(*Tx) error) error {
	return s.retry(ctx, func() error { return s.transact(ctx, s.updates, nil, change) })
}

// QueueMail adds mail that is due at now, or later if it says so. Each takes
// the place of any of its kind that failed to reach the same person.
func (tx *Tx) QueueMail(mails []selection.Mail, now time.Time) error {
	if len(mails) == 0 {
		return nil
	}
	if err := tx.dropSuperseded(mails); err != nil {
		return err
	}
	return tx.insertMany("mail (kind, role, person_id, ref, asked_by, state, queued, due)", len(mails), func(args []any, i int) []any {
		m := &mails[i]
		return append(args, string(m.Kind), string(m.To.Role), m.To.ID, m.Ref, m.AskedBy, string(selection.MailWaiting), micros(now), max(micros(m.Due), micros(now)))
	})
}

func (tx *Tx) dropSuperseded(newer []selection.Mail) error {
	troubled, err := tx.TroubledMail()
	if err != nil || len(troubled) == 0 {
		return err
	}
	queued := make(map[selection.Mail]bool, len(newer))
	for _, m := range newer {
		queued[selection.Mail{Kind: m.Kind, To: m.To}] = true
	}
	var ids []int64
	for _, m := range troubled {
		if m.State == selection.MailFailed && queued[selection.Mail{Kind: m.Kind, To: m.To}] {
			ids = append(ids, m.ID)
		}
	}
	return tx.execOnMail("DELETE FROM mail WHERE state = ?", []any{string(selection.MailFailed)}, ids)
}

// execOnMail runs a statement that ends in a condition on the mail with these IDs.
func (tx *Tx) execOnMail(statement string, args []any, ids []int64) error {
	for some := range slices.Chunk(ids, keysPerRead) {
		all := slices.Clip(args)
		for _, id := range some {
			all = append(all, id)
		}
		if _, err := tx.exec(statement+" AND id IN ("+placeholders(len(some))+")", all...); err != nil {
			return err
		}
	}
	return nil
}

// RetryMail makes mail due at now, as if it had never been tried. What has been sent meanwhile stays so.
func (tx *Tx) RetryMail(ids []int64, now time.Time) error {
	return tx.execOnMail("UPDATE mail SET state = ?, due = ?, refusals = 0, cause = '', reply = '' WHERE state <> ?",
		[]any{string(selection.MailWaiting), micros(now), string(selection.MailSent)}, ids)
}

// CountMailRequest notes a request of the office's, which also ends any pause in sending.
func (tx *Tx) CountMailRequest() error {
	if _, err := tx.exec("UPDATE service SET mail_requests = mail_requests + 1"); err != nil {
		return err
	}
	_, err := tx.exec("UPDATE mail_delivery SET setbacks = 0, paused_until = 0")
	return err
}

// SaveMail writes what became of a mail.
func (tx *Tx) SaveMail(m selection.Mail) error {
	_, err := tx.exec("UPDATE mail SET state = ?, due = ?, refusals = ?, cause = ?, reply = ? WHERE id = ?",
		string(m.State), micros(m.Due), m.Refusals, string(m.Problem.Cause), m.Problem.Reply, m.ID)
	return err
}

// SaveMailDelivery writes how sending stands.
func (tx *Tx) SaveMailDelivery(d selection.MailDelivery) error {
	_, err := tx.exec("REPLACE INTO mail_delivery (singleton, last_attempt, setbacks, cause, reply, paused_until) VALUES (1, ?, ?, ?, ?, ?)",
		micros(d.LastAttempt), d.Setbacks, string(d.Problem.Cause), d.Problem.Reply, micros(d.PausedUntil))
	return err
}

// SaveNoticeCursor moves the cursor on from the version that was read. It returns ErrConflict if another has.
func (tx *Tx) SaveNoticeCursor(cursor selection.NoticeCursor, read int64) error {
	place, err := json.Marshal(cursor)
	if err != nil {
		return err
	}
	if read > 0 {
		matched, err := tx.exec("UPDATE mail_cursor SET version = ?, place = ? WHERE version = ?", read+1, string(place), read)
		return checkMatched(matched, 1, err)
	}
	if _, err = tx.exec("INSERT INTO mail_cursor (singleton, version, place) VALUES (1, 1, ?)", string(place)); tx.duplicate(err) {
		return ErrConflict
	}
	return err
}

// SaveReaderLanguages remembers the languages in which people read the pages.
func (tx *Tx) SaveReaderLanguages(languages map[selection.Actor]selection.Lang) error {
	for readers := range slices.Chunk(slices.Collect(maps.Keys(languages)), keysPerRead/3) {
		var args []any
		for _, reader := range readers {
			args = append(args, string(reader.Role), reader.ID, string(languages[reader]))
		}
		if _, err := tx.exec("REPLACE INTO reader_language (role, id, lang) VALUES (?,?,?)"+strings.Repeat(",(?,?,?)", len(readers)-1), args...); err != nil {
			return err
		}
	}
	return nil
}
