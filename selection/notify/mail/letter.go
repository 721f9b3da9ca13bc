package mail

import (
	"net/mail"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"github.com/duoselect/duoselect/selection"
)

// letter is a mail with its words.
type letter struct {
	to string
	// id is the same each time that a notice is sent, so that a mailbox can drop a repeat.
	id         string
	languages  []selection.Lang
	title      selection.Text
	subject    selection.Text
	paragraphs []paragraph
	code       string // the access code in it, if any
}

// A paragraph is some lines.
type paragraph []selection.Text

func (l *letter) say(phrase selection.Phrase, args ...any) {
	l.add(selection.Textf(phrase, args...))
}

func (l *letter) add(lines ...selection.Text) { l.paragraphs = append(l.paragraphs, lines) }

func (l *letter) message(from *mail.Address) *gomail.Msg {
	var subjects, bodies []string
	for _, lang := range l.languages {
		subjects = append(subjects, l.subject.In(lang))
		bodies = append(bodies, l.body(lang))
	}
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(from)
	message.ToMailAddress(&mail.Address{Address: l.to})
	message.SetMessageIDWithValue(l.id + from.Address[strings.LastIndex(from.Address, "@"):])
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.Subject(oneLine("[" + l.title.In(l.languages[0]) + "] " + strings.Join(subjects, " / ")))
	message.SetBodyString(gomail.TypeTextPlain, strings.Join(bodies, "\n--------\n\n"))
	return message
}

func (l *letter) body(lang selection.Lang) string {
	var text strings.Builder
	for i, lines := range l.paragraphs {
		if i > 0 {
			text.WriteByte('\n')
		}
		for _, line := range lines {
			text.WriteString(oneLine(line.OnPage(lang)) + "\n")
		}
	}
	return text.String()
}
