package mail

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

// resumeWindow is how long a request whose only unsent codes have failed counts as unfinished.
const resumeWindow = 24 * time.Hour

// Codes mails people their access codes. Asked again while some are unsent, it resumes:
// nobody who has been sent theirs meanwhile gets another.
type Codes struct{ roster.CodeRequest }

func (c Codes) plan(snap *store.Snapshot, p *Plan) error {
	p.action = selection.MailCodes
	holders, replaces, err := c.Holders(snap)
	if err != nil {
		return err
	}
	latest, err := snap.LatestMail(selection.MailCode)
	if err != nil {
		return err
	}
	unsent := func(m selection.Mail) bool {
		return m.State == selection.MailWaiting || m.State == selection.MailFailed && p.now.Sub(m.Queued) < resumeWindow
	}
	unfinished := map[time.Time]bool{} // earlier requests, by when they were made
	for _, holder := range holders {
		if last := latest[holder]; unsent(last) {
			unfinished[last.Queued] = true
		}
	}
	for i, holder := range holders {
		m, last := selection.Mail{Kind: selection.MailCode, To: holder, Ref: replaces[i]}, latest[holder]
		switch {
		case unsent(last) && last.Ref == m.Ref && p.people[holder].Email != "":
			p.resume(last)
		case last.State == selection.MailSent && unfinished[last.Queued] && m.Ref != 0:
			p.Skipped++
		case p.add(m) && m.Ref != 0:
			p.Replaced++
		}
	}
	return nil
}

// reminderGap keeps a second click, or a colleague's, from reminding anyone twice.
const reminderGap = time.Hour

// Reminders mails the students who have not chosen and the teachers who have not answered.
type Reminders struct {
	Role selection.Role // empty for both
}

func (r Reminders) plan(snap *store.Snapshot, p *Plan) error {
	p.action = selection.MailReminders
	if err := needServer(snap); err != nil {
		return err
	}
	owing, err := r.owing(snap, p.now)
	if err != nil {
		return err
	}
	latest, err := snap.LatestMail(selection.MailReminder)
	for _, person := range owing {
		switch last := latest[person]; {
		case p.people[person].Removed:
		case last.Ref == snap.Cohort.Round.ID && (last.State == selection.MailWaiting || last.State == selection.MailSent && p.now.Sub(last.Due) < reminderGap):
			p.Skipped++
		default:
			p.add(selection.Mail{Kind: selection.MailReminder, To: person, Ref: snap.Cohort.Round.ID})
		}
	}
	return err
}

func (r Reminders) owing(snap *store.Snapshot, now time.Time) (owing []selection.Actor, err error) {
	round := snap.Cohort.Round
	switch {
	case r.Role != "" && r.Role != selection.RoleStudent && r.Role != selection.RoleTeacher:
		return nil, selection.Refusef("the role must be student or teacher, not %q", r.Role)
	case !round.Running() || round.Phase(now) == selection.PhaseUpcoming:
		return nil, selection.Refusef("no round is under way, so nobody has anything to choose or answer")
	}
	records, err := snap.Records()
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		if r.Role != selection.RoleTeacher && record.HasYetToChoose(round, now) {
			owing = append(owing, selection.Actor{Role: selection.RoleStudent, ID: string(record.Student)})
		}
	}
	teachers, err := snap.Teachers()
	if err != nil || r.Role == selection.RoleStudent {
		return owing, err
	}
	for _, teacher := range teachers {
		if waiting, err := query.CountUnanswered(snap, teacher, now); err != nil {
			return nil, err
		} else if waiting > 0 {
			owing = append(owing, selection.Actor{Role: selection.RoleTeacher, ID: string(teacher.ID)})
		}
	}
	return owing, nil
}

// Retry sends at once the mail that failed or was refused, to the addresses that the rosters now have.
type Retry struct{}

func (Retry) plan(snap *store.Snapshot, p *Plan) error {
	p.action = selection.MailRetry
	if err := needServer(snap); err != nil {
		return err
	}
	troubled, err := snap.TroubledMail()
	listed := map[selection.Actor]bool{}
	for _, m := range troubled {
		if !listed[m.To] {
			listed[m.To] = !p.add(m)
		}
	}
	return err
}

// needServer refuses mail that nothing would send.
func needServer(snap *store.Snapshot) error {
	if _, version, err := snap.NoticeCursor(); err != nil || version > 0 {
		return err
	}
	return selection.Refusef("no server sends this cohort's mail: start select-serve with --smtp and --mail-from")
}
