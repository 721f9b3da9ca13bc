package mail

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/wait"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

// CodesResult is what came of mailing codes.
type CodesResult struct {
	Sent   int `json:"sent"`
	Unsent int `json:"unsent"`
	// Skipped counts those whom an unfinished earlier run had reached.
	Skipped   int                   `json:"skipped"`
	Problem   selection.MailProblem `json:"problem,omitzero"`
	Troubled  []query.TroubledMail  `json:"troubled"`
	NoAddress []query.Person        `json:"no_address"`
}

// MailCodes queues the codes of a request and sees them sent, for a caller who waits.
func (s *Sender) MailCodes(ctx context.Context, actor selection.Actor, request roster.CodeRequest) (result CodesResult, err error) {
	desk := s.Desk(actor)
	plan, err := desk.Preview(ctx, Codes{request})
	if err != nil {
		return result, err
	}
	if plan.Total() > 0 {
		// With a wrong password nothing is left in the queue, for a server to send days later.
		if err := s.Mailer.Check(ctx); err != nil {
			return result, err
		}
		if plan, err = desk.Queue(ctx, Codes{request}, ""); err != nil {
			return result, err
		}
		if err := s.sendCodes(ctx); err != nil {
			return result, err
		}
	}
	err = s.Store.View(ctx, func(snap *store.Snapshot) (err error) {
		result, err = plan.codesResult(snap)
		return err
	})
	return result, err
}

func (p Plan) codesResult(snap *store.Snapshot) (CodesResult, error) {
	result := CodesResult{Skipped: p.Skipped, NoAddress: p.NoAddress}
	latest, err := snap.LatestMail(selection.MailCode)
	if err != nil {
		return result, err
	}
	unsent := map[selection.Actor]bool{}
	for _, m := range p.mails {
		if state := latest[m.To].State; state == selection.MailSent {
			result.Sent++
		} else if state != selection.MailDropped {
			unsent[m.To] = true
		}
	}
	status, err := query.ReadMailStatus(snap, selection.MailCode)
	result.Unsent, result.Problem = len(unsent), status.Problem
	result.Troubled = slices.DeleteFunc(status.Troubled, func(m query.TroubledMail) bool {
		return !unsent[selection.Actor{Role: m.To.Role, ID: m.To.ID}]
	})
	return result, err
}

// sendCodes sends the codes that are due, or waits while a server does. It returns
// once none is due or the mail server holds all mail up.
func (s *Sender) sendCodes(ctx context.Context) error {
	for {
		if err := s.sendDue(ctx, selection.MailCode); err != nil {
			return err
		}
		var b backlog
		err := s.Store.View(ctx, func(snap *store.Snapshot) (err error) {
			b, err = readBacklog(snap, selection.MailCode, s.Now())
			return err
		})
		// A dropped connection is tried again before the command gives up.
		if err != nil || !b.due || b.paused && b.delivery.Setbacks > 1 {
			return err
		}
		if !wait.For(ctx, pollInterval/4) {
			return ctx.Err()
		}
	}
}
