package selection

import (
	"slices"
	"time"
)

// This file says who is told of what by mail. What they may know is secrecy.go's to say.

// staleNews keeps a server that has not sent mail for a while from mailing all that it missed.
const staleNews = 3 * 24 * time.Hour

// NoticeCursor is how far notices have been queued.
type NoticeCursor struct {
	JournalCursor
	// EndedRound is the latest round that had been published or cancelled by then.
	EndedRound int64 `json:"ended_round"`
}

// NoticesFrom is the cursor of a cohort whose past, up to the entry last, is not to be mailed.
func NoticesFrom(last int64, round Round) NoticeCursor {
	if round.Running() {
		round.ID--
	}
	return NoticeCursor{JournalCursor{Last: last}, round.ID}
}

// News is what some journal entries call for.
type News struct {
	// Notices each tell a student of one entry.
	Notices []Mail
	// Teachers had their students changed by the office. One may be named twice.
	Teachers []TeacherID
	// Ended is the rounds that were published or cancelled.
	Ended []Round
}

// unannounced are told with the step that they belong to, or change nothing that a student must act on.
var unannounced = []Action{Publish, Cancel, Reset, Advance, Choose, Accept, Bar, Lift, Retype}

// Read finds the news in entries, which are in order, and notes the rounds that they end.
//
// An entry is judged by its round as it stood when the entry was written. So what was
// sealed is never mailed by itself, even if it is read only after the round is published.
func (c *NoticeCursor) Read(entries []Entry, rounds map[int64]Round, now time.Time) (news News) {
	for i := range entries {
		e, round := &entries[i], rounds[entries[i].Round]
		fresh := now.Sub(e.At) < staleNews
		if e.Code == OK && (e.Action == PublishRound || e.Action == CancelRound) {
			if c.EndedRound = e.Round; fresh {
				news.Ended = append(news.Ended, round)
			}
		}
		running := e.Round > c.EndedRound
		if running && !round.Running() {
			round.Status = Closed
		}
		if fresh && e.announced() && (!running || e.ShownToStudent(round)) {
			news.add(e)
		}
	}
	return news
}

func (e *Entry) announced() bool {
	return e.Code == OK && e.Student != "" && e.Actor.Role != RoleStudent && !e.Action.IsNote() && !slices.Contains(unannounced, e.Action)
}

func (n *News) add(e *Entry) {
	notice := Mail{Kind: MailChanged, To: Actor{RoleStudent, string(e.Student)}, Ref: e.ID}
	switch {
	case e.Action == Confirm:
		notice.Kind = MailAccepted
	case e.Action == Reject:
		notice.Kind = MailRejected
	case e.Actor.Role != RoleTeacher:
		n.Teachers = append(n.Teachers, without([]TeacherID{e.Teacher, e.From}, func(id TeacherID) bool { return id == "" })...)
	}
	n.Notices = append(n.Notices, notice)
}

// EndNotices tells of a round's end, given the records as their students may see them.
// A result goes to every student who had no seat before the round, and to the teachers who
// gained one. A cancellation goes to the students who took part.
func EndNotices(ended Round, shown []Record) (notices []Mail) {
	told := map[TeacherID]bool{"": true}
	for _, r := range shown {
		tookPart, student := r.Round >= ended.ID, Actor{RoleStudent, string(r.Student)}
		switch {
		case ended.Status == Cancelled && tookPart:
			notices = append(notices, Mail{Kind: MailCancelled, To: student, Ref: ended.ID})
		case ended.Status == Published && (tookPart || r.Seat() == ""):
			notices = append(notices, Mail{Kind: MailPublished, To: student, Ref: ended.ID})
			if !told[r.Seat()] {
				told[r.Seat()] = true
				notices = append(notices, Mail{Kind: MailPublished, To: Actor{RoleTeacher, string(r.Seat())}, Ref: ended.ID})
			}
		}
	}
	return notices
}

// HasYetToChoose reports whether a reminder could still make the student choose, or complete their list.
func (r Record) HasYetToChoose(round Round, now time.Time) bool {
	shown := r.ShownToStudent(round, now)
	return round.Phase(now) == PhaseOpen && (shown.State == Init || round.Incomplete(shown))
}
