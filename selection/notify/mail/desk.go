package mail

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// Desk queues the mail that the office asks for.
type Desk struct {
	Store *store.Store
	Now   func() time.Time
	Actor selection.Actor
}

// Desk is the office's, acting as actor.
func (s *Sender) Desk(actor selection.Actor) Desk { return Desk{s.Store, s.Now, actor} }

// A Request is one thing that the office has mailed: Codes, Reminders or Retry.
type Request interface {
	plan(*store.Snapshot, *Plan) error
}

// Plan is what a request will queue, or did.
type Plan struct {
	selection.MailTotals
	// Resumed counts those whose mail was queued already, and Skipped those who have just had it.
	Resumed   int            `json:"resumed"`
	Skipped   int            `json:"skipped"`
	NoAddress []query.Person `json:"no_address"`
	Stamp     query.Stamp    `json:"-"`

	now    time.Time
	people map[selection.Actor]query.Addressee
	action selection.Action // of its note in the log
	mails  []selection.Mail // new ones, and those that are tried again at once
}

// Total is how many mails the request queues or resumes.
func (p Plan) Total() int { return len(p.mails) }

// ErrRehearsal refuses all mail in a rehearsal, whose addresses may be real.
var ErrRehearsal = selection.Refusef("this cohort is a rehearsal, and a rehearsal mails nobody")

// Preview says what Queue would do.
func (d Desk) Preview(ctx context.Context, request Request) (plan Plan, err error) {
	err = d.Store.View(ctx, func(snap *store.Snapshot) (err error) {
		plan, err = d.plan(snap, request)
		return err
	})
	return plan, err
}

// Queue queues a request's mail, and ends any pause in sending. Given a preview's stamp, it does so only once.
func (d Desk) Queue(ctx context.Context, request Request, previewed query.Stamp) (plan Plan, err error) {
	err = d.Store.UpdateShared(ctx, func(tx *store.Tx) (err error) {
		if plan, err = d.plan(tx.Snapshot, request); err != nil {
			return err
		}
		if err := previewed.Check(plan.Stamp); err != nil {
			return err
		}
		return d.write(tx, plan)
	})
	return plan, err
}

func (d Desk) plan(snap *store.Snapshot, request Request) (plan Plan, err error) {
	if snap.Cohort.IsRehearsal() {
		return plan, ErrRehearsal
	}
	requests, err := snap.MailRequests()
	if err != nil {
		return plan, err
	}
	plan = Plan{now: d.Now(), NoAddress: []query.Person{}}
	if plan.people, err = query.Addressees(snap); err != nil {
		return plan, err
	}
	if err := request.plan(snap, &plan); err != nil {
		return plan, err
	}
	// In an open round the recipients change by the second, so the stamp leaves them out.
	plan.Stamp, err = query.StampOf(selection.Cohort{ID: snap.Cohort.ID, Round: snap.Cohort.Round}, struct {
		Request  Request
		Requests int64
	}{request, requests})
	return plan, err
}

func (d Desk) write(tx *store.Tx, plan Plan) error {
	var fresh []selection.Mail
	var again []int64
	for _, m := range plan.mails {
		if m.AskedBy = d.Actor.ID; m.ID == 0 {
			fresh = append(fresh, m)
		} else {
			again = append(again, m.ID)
		}
	}
	if err := tx.RetryMail(again, plan.now); err != nil {
		return err
	}
	if err := tx.QueueMail(fresh, plan.now); err != nil {
		return err
	}
	if err := tx.CountMailRequest(); err != nil || plan.Students+plan.Teachers == 0 {
		return err
	}
	return tx.PutOnRecord(&selection.Command{Action: plan.action, Actor: d.Actor, At: plan.now, Facts: selection.EntryFacts{Mail: &plan.MailTotals}})
}

// add reports whether the mail has an address to go to.
func (p *Plan) add(m selection.Mail) bool {
	switch person := p.people[m.To]; {
	case person.Email == "":
		p.NoAddress = append(p.NoAddress, person.Person)
		return false
	case m.To.Role == selection.RoleTeacher:
		p.Teachers++
	default:
		p.Students++
	}
	p.mails = append(p.mails, m)
	return true
}

func (p *Plan) resume(waiting selection.Mail) {
	p.Resumed++
	p.mails = append(p.mails, waiting)
}
