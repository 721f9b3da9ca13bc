package web

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/notify/mail"
	"github.com/duoselect/duoselect/selection/query"
)

// mailPage is the office's page of mail.
type mailPage struct {
	query.MailStatus
	SetUp       bool // this server has a mail server
	Undelivered listing[query.TroubledMail]
	Unreachable listing[query.Person]
}

func (v *visit) mail() error {
	status, err := v.Query.MailStatus(v.ctx)
	if err != nil {
		return err
	}
	return render(v, officeScreen("mail", selection.Textf("Mail")), mailPage{
		MailStatus: status, SetUp: v.Mail != nil,
		Undelivered: listOf(v, "undelivered", status.Troubled,
			text(idHeader, func(m query.TroubledMail) string { return m.To.ID }),
			text(nameHeader, func(m query.TroubledMail) string { return m.To.Name }),
			text(selection.Textf("Address ## of mail"), func(m query.TroubledMail) string { return m.Address }),
			text(selection.Textf("Subject"), func(m query.TroubledMail) string { return m.Kind.Subject().In(v.lang) }),
			text(selection.Textf("Why"), func(m query.TroubledMail) string { return m.Why().In(v.lang) })),
		Unreachable: officeLists{v}.People("no-address", status.NoAddress),
	})
}

// mailPlan is a request's plan, with the people whom it names.
type mailPlan struct {
	mail.Plan
	People []query.Person
}

func requestMail(heading selection.Text, read func(*visit) (mail.Request, error)) func(*visit) error {
	return func(v *visit) error {
		if v.Mail == nil {
			return selection.Refusef("Mail is not set up on this server. Ask your administrator to turn it on.")
		}
		request, err := read(v)
		if err != nil {
			return err
		}
		desk := v.Mail.Desk(v.reader)
		return previewOrApply(v, officeScreen("mail request", heading),
			func() (plan mailPlan, err error) {
				if plan.Plan, err = desk.Preview(v.ctx, request); err == nil {
					plan.People, err = v.namedIn(request)
				}
				return plan, err
			},
			func(stamp query.Stamp) (plan mailPlan, err error) {
				plan.Plan, err = desk.Queue(v.ctx, request, stamp)
				return plan, err
			})
	}
}

// namedIn is whose codes a request replaces by ID, so that a mistyped one shows.
func (v *visit) namedIn(request mail.Request) ([]query.Person, error) {
	codes, _ := request.(mail.Codes)
	if len(codes.Reissue) == 0 {
		return nil, nil
	}
	plan, err := v.Office.Registrar().PreviewCodes(v.ctx, codes.CodeRequest)
	return plan.People, err
}

func mailCodes(v *visit) (mail.Request, error) {
	request, err := v.codeRequest()
	return mail.Codes{CodeRequest: request}, err
}

func mailReminders(v *visit) (mail.Request, error) {
	return mail.Reminders{Role: selection.Role(v.field("role"))}, nil
}

func mailAgain(*visit) (mail.Request, error) { return mail.Retry{}, nil }
