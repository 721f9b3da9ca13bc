package render

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/notify/mail"
	"github.com/duoselect/duoselect/selection/query"
)

// MailStatus prints how a cohort's mail stands.
func (p *Printer) MailStatus(s query.MailStatus) {
	p.Linef("Sent: %d. Waiting: %d. Failed: %d.", s.Sent, s.Waiting, s.Failed)
	p.mailTroubles(s.Problem, s.Troubled)
	p.withoutAddress(s.NoAddress)
}

// MailPlan prints what one of the office's requests queues.
func (p *Printer) MailPlan(plan mail.Plan) {
	p.Linef("Mail for the server to send: to students %d, to teachers %d.", plan.Students, plan.Teachers)
	if plan.Skipped > 0 {
		p.Linef("Left out, because theirs was just sent or is on its way: %d.", plan.Skipped)
	}
	p.withoutAddress(plan.NoAddress)
}

// MailedCodes prints what came of mailing codes.
func (p *Printer) MailedCodes(r mail.CodesResult) {
	if r.Sent+r.Unsent+r.Skipped+len(r.NoAddress) == 0 {
		p.Linef("Everyone asked for has a code already, so none was mailed. --reissue ID or --reissue-all mails new ones.")
		return
	}
	p.Linef("Codes mailed: %d.", r.Sent)
	if r.Skipped > 0 {
		p.Linef("Left out, because theirs was just sent or is on its way: %d.", r.Skipped)
	}
	p.mailTroubles(r.Problem, r.Troubled)
	p.withoutAddress(r.NoAddress)
}

func (p *Printer) mailTroubles(holdUp selection.MailProblem, troubled []query.TroubledMail) {
	if holdUp.Cause != "" {
		p.Linef("All mail is held up. %s", holdUp)
	}
	if len(troubled) == 0 {
		return
	}
	header := []selection.Text{selection.Textf("Who"), selection.Textf("Address ## of mail"), selection.Textf("Subject"), selection.Textf("Why")}
	p.Table(header, mapCells(troubled, func(m query.TroubledMail) []string {
		return []string{m.To.Label(), m.Address, m.Kind.Subject().In(p.Lang), m.Why().In(p.Lang)}
	}))
}

func (p *Printer) withoutAddress(people []query.Person) {
	if len(people) == 0 {
		return
	}
	p.Linef("People with no address: %d. Import a roster with their addresses, or reach them in another way.", len(people))
	for _, person := range people {
		p.Line(selection.Verbatim("  " + string(person.Role) + " " + person.Label()))
	}
}
