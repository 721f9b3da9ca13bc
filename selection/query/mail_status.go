package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// MailStatus is what the office sees of its mail.
type MailStatus struct {
	Sent    int `json:"sent"`
	Waiting int `json:"waiting"`
	Failed  int `json:"failed"`
	// Problem holds up all mail.
	Problem selection.MailProblem `json:"problem,omitzero"`
	// Troubled is the mail that failed or was refused, latest first.
	Troubled  []TroubledMail `json:"troubled"`
	NoAddress []Person       `json:"no_address"`
}

// TroubledMail is a mail that has not been sent.
type TroubledMail struct {
	To      Person                `json:"to"`
	Address string                `json:"address"`
	Kind    selection.MailKind    `json:"kind"`
	Problem selection.MailProblem `json:"problem"`
	// NextTry is zero once the mail has been given up.
	NextTry time.Time `json:"next_try,omitzero"`
}

// MailStatus reads how the cohort's mail stands.
func (r *Reader) MailStatus(ctx context.Context) (status MailStatus, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		status, err = ReadMailStatus(snap, "")
		return err
	})
	return status, err
}

// ReadMailStatus keeps to one kind of mail, unless that is empty.
func ReadMailStatus(snap *store.Snapshot, kind selection.MailKind) (MailStatus, error) {
	s := MailStatus{Troubled: []TroubledMail{}, NoAddress: []Person{}}
	counts, err := snap.CountMail(kind)
	if err != nil {
		return s, err
	}
	s.Sent, s.Waiting, s.Failed = counts[selection.MailSent], counts[selection.MailWaiting], counts[selection.MailFailed]
	delivery, err := snap.MailDelivery()
	if err != nil {
		return s, err
	}
	if s.Waiting > 0 {
		s.Problem = delivery.Problem
	}
	people, err := Addressees(snap)
	if err != nil {
		return s, err
	}
	for _, person := range people {
		if person.Email == "" && !person.Removed {
			s.NoAddress = append(s.NoAddress, person.Person)
		}
	}
	slices.SortFunc(s.NoAddress, func(a, b Person) int { return cmp.Or(cmp.Compare(b.Role, a.Role), cmp.Compare(a.ID, b.ID)) })
	troubled, err := snap.TroubledMail()
	for _, m := range troubled {
		if kind != "" && m.Kind != kind {
			continue
		}
		row := TroubledMail{To: people[m.To].Person, Address: people[m.To].Email, Kind: m.Kind, Problem: m.Problem}
		if m.State == selection.MailWaiting {
			row.NextTry = m.Due
		}
		s.Troubled = append(s.Troubled, row)
	}
	return s, err
}

// Why words the problem, and whether the mail will be tried again.
func (m TroubledMail) Why() selection.Text {
	if m.NextTry.IsZero() {
		return selection.Worded(m.Problem.In)
	}
	return selection.Textf("%s It will be tried again.", m.Problem)
}
