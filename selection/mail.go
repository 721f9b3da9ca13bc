package selection

import "time"

// MailKind says why someone is written to. The names are stored.
type MailKind string

// The kinds of mail, each with what its Ref holds.
const (
	MailCode      MailKind = "code"      // the issue of the code that it replaces, or 0
	MailAccepted  MailKind = "accepted"  // a journal entry
	MailRejected  MailKind = "rejected"  // a journal entry
	MailChanged   MailKind = "changed"   // a journal entry
	MailFull      MailKind = "full"      // the version of the applicant's record
	MailPublished MailKind = "published" // a round
	MailCancelled MailKind = "cancelled" // a round
	MailReminder  MailKind = "reminder"  // a round
	MailDigest    MailKind = "digest"    // nothing: students wait for a teacher's answer
	MailAssigned  MailKind = "assigned"  // nothing: the office changed a teacher's students
)

var mailKinds = map[MailKind]Text{
	MailCode:      Textf("Your access code"),
	MailAccepted:  Textf("A teacher has accepted you"),
	MailRejected:  Textf("A teacher has declined you"),
	MailChanged:   Textf("Your selection has changed"),
	MailFull:      Textf("No seat is left for your application"),
	MailPublished: Textf("The results are published ## a mail's subject"),
	MailCancelled: Textf("The round was cancelled ## a mail's subject"),
	MailReminder:  Textf("A reminder from the office"),
	MailDigest:    Textf("Students are waiting for your answer"),
	MailAssigned:  Textf("The office has changed your students"),
}

// Subject heads mail of the kind.
func (k MailKind) Subject() Text { return mailKinds[k] }

// MailState is how far a mail has come.
type MailState string

// The states.
const (
	MailWaiting MailState = "waiting"
	MailSent    MailState = "sent" // the mail server accepted it
	MailFailed  MailState = "failed"
	MailDropped MailState = "dropped" // no longer true when its turn came
)

// Mail is one message in the queue. It has no text and no address: both are
// looked up when it is sent, so the queue holds no code and no result.
type Mail struct {
	ID      int64
	Kind    MailKind
	To      Actor
	Ref     int64
	AskedBy string // the office's account, for a code or a reminder
	State   MailState
	Queued  time.Time
	// Due is when a waiting mail is next tried, and when any other was settled.
	Due      time.Time
	Refusals int
	Problem  MailProblem // of the last attempt
}

// MailCause says what kept a mail from being sent. The names are stored.
type MailCause string

// Causes that concern one mail.
const (
	MailNoAddress  MailCause = "no_address"
	MailBadAddress MailCause = "bad_address"
	MailNoMailbox  MailCause = "no_mailbox"
	// MailRefused may be the recipient's fault or the sending account's.
	MailRefused MailCause = "refused"
)

// Causes that hold up all mail.
const (
	MailUnreachable   MailCause = "unreachable"
	MailTimeout       MailCause = "timeout"
	MailInsecure      MailCause = "tls"
	MailSignInRefused MailCause = "sign_in"
	MailSenderRefused MailCause = "sender"
	MailAllRefused    MailCause = "all_refused"
)

var mailCauses = map[MailCause]Text{
	MailNoAddress:     Textf("The roster has no address for this person."),
	MailBadAddress:    Textf("The roster's address is not a mail address."),
	MailNoMailbox:     Textf("The mail server knows no such mailbox."),
	MailRefused:       Textf("The mail server refused this mail."),
	MailUnreachable:   Textf("The mail server cannot be reached, or broke off. Check its host and port."),
	MailTimeout:       Textf("The mail server did not answer in time. Port 465 needs smtps://, and other ports smtp://."),
	MailInsecure:      Textf("No secure connection to the mail server could be made. Check its certificate and port."),
	MailSignInRefused: Textf("The mail server refused the account or its password. Many want an app password."),
	MailSenderRefused: Textf("The mail server refused the sender. The account may have reached its quota, or may not send from this address."),
	MailAllRefused:    Textf("The mail server refuses one mail after another. The account may have reached its quota."),
}

// MailProblem is a cause with the mail server's own words. Its zero value is no problem.
type MailProblem struct {
	Cause MailCause `json:"cause"`
	Reply string    `json:"reply,omitempty"`
}

// In words the problem.
func (p MailProblem) In(lang Lang) string {
	if p.Reply == "" {
		return mailCauses[p.Cause].In(lang)
	}
	return Textf("%s %s ## two sentences", mailCauses[p.Cause], Textf("(%s)", p.Reply)).In(lang)
}

// MailDelivery is how sending stands, for whichever process sends next.
type MailDelivery struct {
	LastAttempt time.Time
	// Setbacks counts the attempts since the last that succeeded.
	Setbacks int
	// Problem holds up all mail until PausedUntil.
	Problem     MailProblem
	PausedUntil time.Time
}

const (
	// After this many refusals in a row the fault is taken to be the account's.
	refusalsInARow = 3
	// With their doubling delays these last over a day, so they outlast a daily quota.
	mostRefusals = 12
)

// Attempted gives a mail and the delivery after an attempt that met problem at now.
// Only a bad address fails a mail at once, since some servers answer a quota with 550.
func (d MailDelivery) Attempted(m Mail, problem MailProblem, now time.Time) (MailDelivery, Mail) {
	d.LastAttempt = now
	switch problem.Cause {
	case "":
		return MailDelivery{LastAttempt: now}, m.Settled(MailSent, problem, now)
	case MailNoAddress, MailBadAddress, MailNoMailbox:
		return d, m.Settled(MailFailed, problem, now)
	case MailRefused:
		m = m.refused(problem, now)
		if m.Refusals > 1 {
			return d, m // a known refusal says nothing new of the server
		}
		if d.Setbacks++; d.Setbacks < refusalsInARow {
			return d, m
		}
		problem.Cause = MailAllRefused
	default:
		d.Setbacks++
		m.Due = now // to the back, in case it is this mail that the server chokes on
	}
	d.Problem, d.PausedUntil = problem, now.Add(doubled(2*time.Second, d.Setbacks, 5*time.Minute))
	return d, m
}

// Settled is the mail once it waits no longer.
func (m Mail) Settled(state MailState, problem MailProblem, now time.Time) Mail {
	m.State, m.Problem, m.Due = state, problem, now
	return m
}

func (m Mail) refused(problem MailProblem, now time.Time) Mail {
	if m.Refusals++; m.Refusals >= mostRefusals {
		return m.Settled(MailFailed, problem, now)
	}
	m.Problem, m.Due = problem, now.Add(doubled(time.Minute, m.Refusals, 8*time.Hour))
	return m
}

// doubled is the nth of a series of delays that begins with first.
func doubled(first time.Duration, n int, most time.Duration) time.Duration {
	return min(first<<min(n-1, 16), most)
}

// MailTotals sums up the mail that the office asked for in one step.
type MailTotals struct {
	Students int `json:"students"`
	Teachers int `json:"teachers"`
	// Replaced is how many of the codes end an earlier one.
	Replaced int `json:"replaced,omitzero"`
}
