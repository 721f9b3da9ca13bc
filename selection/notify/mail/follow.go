package mail

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	// entriesPerRead bounds the memory and the transaction of one step along the journal.
	entriesPerRead = 20_000
	// digestGap is the least time between two of a teacher's digests of one kind.
	digestGap = 4 * time.Hour
	// commitLag is the most by which a decision commits later than it is dated.
	commitLag = 10 * time.Second
)

// Begin turns notices on from this moment, unless they are on already. Call it before serving decisions.
func (s *Sender) Begin(ctx context.Context) error {
	var cursor selection.NoticeCursor
	var needed bool
	err := s.Store.View(ctx, func(snap *store.Snapshot) error {
		_, version, err := snap.NoticeCursor()
		if needed = version == 0 && !snap.Cohort.IsRehearsal(); err != nil || !needed {
			return err
		}
		last, err := snap.LastEntryID()
		cursor = selection.NoticesFrom(last, snap.Cohort.Round)
		return err
	})
	if err != nil || !needed {
		return err
	}
	return s.queue(ctx, cursor, 0, nil)
}

// queue adds mail and moves the cursor in one transaction, so each notice is queued
// exactly once. Any server may try: the cursor's version lets only the first through.
func (s *Sender) queue(ctx context.Context, cursor selection.NoticeCursor, version int64, mails []selection.Mail) error {
	err := s.Store.UpdateMail(ctx, func(tx *store.Tx) error {
		if err := tx.SaveNoticeCursor(cursor, version); err != nil {
			return err
		}
		return tx.QueueMail(mails, s.Now())
	})
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}

// follow queues the notices for what the journal has gained and, if asked, teachers' digests.
func (s *Sender) follow(ctx context.Context, withDigests bool) error {
	for {
		var step reading
		err := s.Store.View(ctx, func(snap *store.Snapshot) error {
			step = reading{snap: snap, now: s.Now()}
			return step.read(withDigests)
		})
		switch {
		case err != nil:
			return err
		case step.version == 0: // a live cohort may have replaced a rehearsal
			return s.Begin(ctx)
		case step.entries == 0 && len(step.mails) == 0:
			return nil
		}
		if err := s.queue(ctx, step.cursor, step.version, step.mails); err != nil || step.entries < entriesPerRead {
			return err
		}
	}
}

// reading is one step along the journal.
type reading struct {
	snap    *store.Snapshot
	now     time.Time
	cursor  selection.NoticeCursor
	version int64
	entries int
	mails   []selection.Mail
}

func (r *reading) read(withDigests bool) (err error) {
	if r.cursor, r.version, err = r.snap.NoticeCursor(); err != nil || r.version == 0 {
		return err
	}
	ids, entries, err := r.snap.Unread(r.cursor.JournalCursor, entriesPerRead)
	if err != nil {
		return err
	}
	r.cursor.JournalCursor, r.entries = r.cursor.After(ids, r.now), len(ids)
	if len(entries) > 0 {
		if err := r.addNotices(entries); err != nil {
			return err
		}
	}
	if withDigests {
		return r.addDigests()
	}
	return nil
}

func (r *reading) addNotices(entries []selection.Entry) error {
	rounds, err := r.snap.Rounds()
	if err != nil {
		return err
	}
	news := r.cursor.Read(entries, query.Keyed(rounds, roundID), r.now)
	r.mails = news.Notices
	for _, ended := range news.Ended {
		records, err := r.snap.Records()
		if err != nil {
			return err
		}
		for i := range records {
			records[i] = records[i].ShownToStudent(r.snap.Cohort.Round, r.now)
		}
		r.mails = append(r.mails, selection.EndNotices(ended, records)...)
	}
	changed := map[selection.TeacherID]time.Time{}
	for _, teacher := range news.Teachers {
		changed[teacher] = r.now
	}
	if err := r.addForTeachers(selection.MailAssigned, changed); err != nil {
		return err
	}
	return r.addVainApplications()
}

// addVainApplications tells each applicant once that a limit has filled. Only teachers and the office can fill one.
func (r *reading) addVainApplications() error {
	records, err := query.VainApplications(r.snap, r.now)
	if err != nil || len(records) == 0 {
		return err
	}
	told, err := r.snap.LatestMail(selection.MailFull)
	for _, record := range records {
		student := selection.Actor{Role: selection.RoleStudent, ID: string(record.Student)}
		if last := told[student]; last.Ref != record.Version || last.State == selection.MailDropped {
			r.mails = append(r.mails, selection.Mail{Kind: selection.MailFull, To: student, Ref: record.Version})
		}
	}
	return err
}

// addDigests reads the records and not the journal, since a ranked round's lists reach teachers by the clock.
func (r *reading) addDigests() error {
	round := r.snap.Cohort.Round
	state, shown := round.AwaitsAnswer(r.now)
	if !shown || !round.Running() {
		return nil
	}
	arrivals, err := r.snap.LatestArrivals(state)
	if err != nil {
		return err
	}
	for teacher, at := range arrivals {
		if round.Mode == selection.Ranked && at.Before(round.PassSince()) {
			arrivals[teacher] = round.PassSince()
		}
	}
	return r.addForTeachers(selection.MailDigest, arrivals)
}

// addForTeachers queues one mail for each teacher whose news is later than their last, which it waits behind.
func (r *reading) addForTeachers(kind selection.MailKind, news map[selection.TeacherID]time.Time) error {
	if len(news) == 0 {
		return nil
	}
	latest, err := r.snap.LatestMail(kind)
	for _, id := range slices.Sorted(maps.Keys(news)) {
		mail := selection.Mail{Kind: kind, To: selection.Actor{Role: selection.RoleTeacher, ID: string(id)}}
		last := latest[mail.To]
		if last.State == selection.MailWaiting || news[id].Add(commitLag).Before(last.Due) {
			continue
		}
		if last.State == selection.MailSent {
			mail.Due = last.Due.Add(digestGap)
		}
		r.mails = append(r.mails, mail)
	}
	return err
}
