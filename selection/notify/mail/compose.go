package mail

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// draft is a mail being worded from one snapshot, just before it is sent.
type draft struct {
	letter
	mail  selection.Mail
	snap  *store.Snapshot
	clock query.Clock
	// stale is set if the mail is no longer true, and is not to be sent.
	stale      bool
	credential auth.Credential // of the letter's code
}

func (s *Sender) compose(snap *store.Snapshot, m selection.Mail, now time.Time) (d *draft, err error) {
	d = &draft{mail: m, snap: snap}
	reader, err := query.FindAddressee(snap, m.To)
	if err != nil {
		return nil, err
	}
	// A student is told of their own removal, and then of nothing more.
	if d.stale = snap.Cohort.IsRehearsal() || reader.Removed && m.Kind != selection.MailChanged; d.stale {
		return d, nil
	}
	if d.clock, err = query.NewClock(now, snap.Cohort.Zone); err != nil {
		return nil, err
	}
	if d.languages, err = s.languagesOf(snap, m.To); err != nil {
		return nil, err
	}
	d.to, d.title, d.subject = reader.Email, s.title(snap.Cohort), m.Kind.Subject()
	d.id = fmt.Sprintf("%s.%d.%d", snap.Cohort.ID, m.Queued.UnixMicro(), m.ID)
	d.say("Dear %s,", reader.Label())
	switch {
	case m.Kind == selection.MailCode:
		err = d.wordCode()
	case m.To.Role == selection.RoleTeacher:
		err = d.wordForTeacher()
	default:
		err = d.wordForStudent(reader.Removed)
	}
	if s.Link != "" && !reader.Removed {
		d.add(selection.Textf("Sign in at:"), selection.Verbatim(s.Link))
	}
	return d, err
}

func (s *Sender) title(cohort selection.Cohort) selection.Text {
	if title := cmp.Or(s.Title, cohort.Title); title != "" {
		return selection.Verbatim(title)
	}
	return selection.Textf("Thesis advisor selection")
}

// languagesOf is the reader's language or, where nobody knows it, all of them with English last.
func (s *Sender) languagesOf(snap *store.Snapshot, reader selection.Actor) ([]selection.Lang, error) {
	known, err := snap.ReaderLanguages(reader)
	if lang := cmp.Or(known[reader], s.Lang); lang != "" {
		return []selection.Lang{lang}, err
	}
	all := selection.Languages()
	return slices.Concat(all[1:], all[:1]), err
}

func (d *draft) wordCode() error {
	present, err := d.snap.CodeIssue(d.mail.To)
	d.stale = present != d.mail.Ref // they have been given a code in some other way
	d.code, d.credential = auth.NewCode()
	d.id = rand.Text() // a second attempt has another code
	role := selection.Textf("Student")
	if d.mail.To.Role == selection.RoleTeacher {
		role = selection.Textf("Teacher")
	}
	d.add(selection.Textf("Role: %s", role),
		selection.Textf("ID: %s ## to sign in with", d.mail.To.ID),
		selection.Textf("Access code: %s", d.code))
	d.say("Keep the code to yourself: whoever has it can act in your name. It replaces any earlier code, so if you get two mails, use the later.")
	return err
}

// sayEnd tells of the end of the mail's round.
func (d *draft) sayEnd() error {
	rounds, err := d.snap.Rounds()
	name := query.Keyed(rounds, roundID)[d.mail.Ref].Name
	if d.mail.Kind == selection.MailCancelled {
		d.say("The office has cancelled the round “%s”.", name)
	} else {
		d.say("The office has published the results of the round “%s”.", name)
	}
	return err
}

func roundID(r selection.Round) int64 { return r.ID }

func (d *draft) wordForStudent(removed bool) error {
	round, now := d.snap.Cohort.Round, d.clock.Now
	news, err := query.ReadStudentNews(d.snap, selection.StudentID(d.mail.To.ID), now)
	if err != nil {
		return err
	}
	switch d.mail.Kind {
	case selection.MailPublished, selection.MailCancelled:
		err = d.sayEnd()
	case selection.MailReminder:
		d.stale = d.mail.Ref != round.ID || !news.Record.HasYetToChoose(round, now)
		d.say("You have not finished choosing in the round “%s”.", round.Name)
	case selection.MailFull:
		d.stale = d.mail.Ref != news.Record.Version || !news.AppliesInVain(round, now)
		d.say("What you applied for has no seat left for you. Your application stays, but you may switch it to another.")
	default:
		event, shown, err := query.TellStudent(d.snap, d.mail.Ref, now)
		if err != nil {
			return err
		}
		if shown {
			d.add(selection.Verbatim(d.clock.Stamp(event.At)), event.What)
		}
	}
	if !removed {
		d.sayStanding(news)
	}
	return err
}

// sayStanding gives the present state, which may be later than what the mail is about.
func (d *draft) sayStanding(news query.StudentNews) {
	round, teacher := d.snap.Cohort.Round, query.TeacherPerson(news.Teacher).Label()
	var lines paragraph
	switch state := news.Record.State; {
	case state == selection.Confirmed:
		lines = append(lines, selection.Textf("Your advisor is now %s.", teacher))
	case state == selection.Selected:
		lines = append(lines, selection.Textf("You now hold a seat with %s, who has yet to confirm it.", teacher))
	case state == selection.Selecting && round.Mode == selection.Apply:
		lines = append(lines, selection.Textf("Your application is now with %s.", teacher))
	case state == selection.Selecting:
		lines, news.Topic = append(lines, selection.Textf("Your list is on file.")), nil
	default:
		lines = append(lines, selection.Textf("You have no advisor at present."))
	}
	if news.Topic != nil {
		lines = append(lines, selection.Textf("Topic: %s ## in a mail", news.Topic.Title))
	}
	if round.Phase(d.clock.Now) == selection.PhaseOpen && !news.Record.State.HoldsSeat() {
		lines = append(lines, selection.Textf("You can choose until %s.", d.clock.Stamp(round.Closes)))
	}
	d.add(lines...)
}

func (d *draft) wordForTeacher() error {
	news, err := query.ReadTeacherNews(d.snap, selection.TeacherID(d.mail.To.ID), d.clock.Now)
	if err != nil {
		return err
	}
	switch d.mail.Kind {
	case selection.MailPublished:
		err = d.sayEnd()
	case selection.MailAssigned:
		d.say("The office has made a change to your students.")
	default:
		d.stale = news.Waiting == 0
	}
	if news.Waiting > 0 {
		d.list(selection.Textf("Students waiting for your answer: %d", news.Waiting), news.Applicants, news.Waiting)
	}
	if !d.snap.Cohort.Round.HidesResults() || len(news.Students) > 0 {
		d.list(selection.Textf("Your confirmed students: %d", len(news.Students)), news.Students, 0)
	}
	return err
}

func (d *draft) list(heading selection.Text, people []query.Person, total int) {
	lines := paragraph{heading}
	for _, person := range people {
		lines = append(lines, selection.Verbatim("- "+person.Label()))
	}
	if len(people) > 0 && len(people) < total {
		lines = append(lines, selection.Verbatim("- …"))
	}
	d.add(lines...)
}
