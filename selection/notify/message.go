// Package notify tells the people on call, through a chat webhook, when a
// trouble starts and when it ends.
package notify

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Topic names a kind of trouble. News on one topic is grouped.
type Topic string

// Status says what an alert reports.
type Status string

// A trouble is Firing until it is Resolved. A Notice is an event with no end.
const (
	Firing   Status = "firing"
	Resolved Status = "resolved"
	Notice   Status = "notice"
)

// Alert is one piece of news, already in its readers' language.
type Alert struct {
	Topic  Topic    `json:"topic"`
	Status Status   `json:"status"`
	Title  string   `json:"title"`
	Lines  []string `json:"lines,omitempty"`
	// Omitted counts the lines that did not fit.
	Omitted int `json:"omitted,omitempty"`
}

// Message is what one call to a webhook carries.
type Message struct {
	// Source tells readers which process speaks.
	Source string
	Alerts []Alert
}

const (
	// maxLines keeps an alert readable on a phone.
	maxLines = 10
	// maxLineBytes lets a title and a few lines fit the smallest service limit.
	maxLineBytes = 400
)

var marks = map[Status]string{Firing: "🔴", Resolved: "✅", Notice: "🔧"}

// shortened returns the alert with at most n lines.
func (a Alert) shortened(n int) Alert {
	if len(a.Lines) > n {
		a.Omitted += len(a.Lines) - n
		a.Lines = a.Lines[:n:n]
	}
	return a
}

// text renders the message in at most limit bytes. Lines are given up before
// titles, so that one long alert cannot hide another.
func (m Message) text(limit int) string {
	var text string
	for lines := maxLines; lines >= 0; lines-- {
		if text = m.render(lines); len(text) <= limit {
			break
		}
	}
	return clip(text, limit)
}

func (m Message) render(lines int) string {
	var b strings.Builder
	// DingTalk and Feishu robots can demand a keyword: "duoselect" is always there.
	b.WriteString("duoselect · " + inert(m.Source))
	for _, a := range m.Alerts {
		a = a.shortened(lines)
		fmt.Fprintf(&b, "\n%s %s", marks[a.Status], inert(a.Title))
		for _, line := range a.Lines {
			b.WriteString("\n· " + inert(line))
		}
		if a.Omitted > 0 {
			fmt.Fprintf(&b, "\n· … +%d", a.Omitted)
		}
	}
	return b.String()
}

// inert makes a line safe for any chat service. Names come from rosters, and
// not every service has an escape, so the characters that mention, link or
// format become their full-width twins, and a line cannot start another.
func inert(line string) string {
	const toFullWidth = '＠' - '@'
	return clip(strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("<>&@[]*~`", r):
			return r + toFullWidth
		case !unicode.IsGraphic(r):
			return ' '
		}
		return r
	}, line), maxLineBytes)
}

// clip cuts s to at most limit bytes, between characters.
func clip(s string, limit int) string {
	const ellipsis = "…"
	if len(s) <= limit {
		return s
	}
	end := limit - len(ellipsis)
	for !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + ellipsis
}
