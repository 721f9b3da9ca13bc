package mail

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/wait"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

// settleTimeout is for putting one attempt on record.
const settleTimeout = 10 * time.Second

// backlog is the queue as a sender finds it.
type backlog struct {
	delivery selection.MailDelivery
	next     selection.Mail
	due      bool // there is a next mail
	paused   bool
}

func readBacklog(snap *store.Snapshot, kind selection.MailKind, now time.Time) (b backlog, err error) {
	if b.next, b.due, err = snap.NextMail(kind, now); err != nil || !b.due {
		return b, err
	}
	b.delivery, err = snap.MailDelivery()
	b.paused = now.Before(b.delivery.PausedUntil)
	return b, err
}

// sendDue sends the mail that is due, of one kind or of any, unless another process is doing so.
// The lease is held only meanwhile, so an idle cohort writes nothing.
func (s *Sender) sendDue(ctx context.Context, kind selection.MailKind) error {
	var b backlog
	var holder string
	err := s.Store.View(ctx, func(snap *store.Snapshot) (err error) {
		if b, err = readBacklog(snap, kind, s.Now()); err != nil || !b.due {
			return err
		}
		holder, err = snap.LeaseHolder(leaseName, time.Now())
		return err
	})
	if s.Mailer.noteHolder(s, holder); err != nil || !b.due || b.paused {
		return err
	}
	return s.withLease(ctx, func(ctx context.Context) error {
		defer s.Mailer.hangUp()
		for {
			if more, err := s.sendNext(ctx, kind); err != nil || !more {
				return err
			}
		}
	})
}

// sendNext sends one mail and puts that on record. A crash between the two repeats this mail, and no other.
func (s *Sender) sendNext(ctx context.Context, kind selection.MailKind) (more bool, err error) {
	var b backlog
	var d *draft
	err = s.Store.View(ctx, func(snap *store.Snapshot) (err error) {
		if b, err = readBacklog(snap, kind, s.Now()); err == nil && b.due && !b.paused {
			d, err = s.compose(snap, b.next, s.Now())
		}
		return err
	})
	if err != nil || d == nil {
		return false, err
	}
	switch {
	case d.stale:
		d.mail = d.mail.Settled(selection.MailDropped, selection.MailProblem{}, s.Now())
	case d.to == "":
		d.mail = d.mail.Settled(selection.MailFailed, selection.MailProblem{Cause: selection.MailNoAddress}, s.Now())
	case !validAddress(d.to):
		d.mail = d.mail.Settled(selection.MailFailed, selection.MailProblem{Cause: selection.MailBadAddress}, s.Now())
	default:
		problem, began, err := s.Mailer.send(ctx, d.letter, s.Now().Sub(b.delivery.LastAttempt))
		if err != nil {
			return false, err
		}
		if b.delivery, d.mail = b.delivery.Attempted(d.mail, problem, s.Now().Add(-time.Since(began))); problem.Cause != "" {
			s.Log.Warn("a mail was not sent", "kind", d.mail.Kind, "role", d.mail.To.Role, "id", d.mail.To.ID, "cause", problem.Cause, "reply", problem.Reply)
		}
	}
	// Sending on without a record would repeat the mail, so this is tried for as long as the lease lasts.
	for err = s.settle(ctx, d, b.delivery); err != nil && wait.For(ctx, time.Second); {
		err = s.settle(ctx, d, b.delivery)
	}
	return true, err
}

// settle records an attempt. A code takes effect only here, so the old one works unless the new one was accepted.
func (s *Sender) settle(ctx context.Context, d *draft, delivery selection.MailDelivery) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
	defer cancel()
	record := func(tx *store.Tx) error {
		if err := tx.SaveMail(d.mail); err != nil {
			return err
		}
		return tx.SaveMailDelivery(delivery)
	}
	if d.mail.Kind != selection.MailCode || d.mail.State != selection.MailSent {
		return s.Store.UpdateMail(ctx, record)
	}
	return s.Store.Update(ctx, func(tx *store.Tx) error {
		holder, err := query.FindAddressee(tx.Snapshot, d.mail.To)
		if err == nil && !holder.Removed {
			asker := selection.Actor{Role: selection.RoleOffice, ID: d.mail.AskedBy}
			err = roster.NewRegistrar(s.Store, s.Now, asker).AdoptMailedCode(tx, d.mail.To, d.credential)
		}
		if err != nil {
			return err
		}
		return record(tx)
	})
}
