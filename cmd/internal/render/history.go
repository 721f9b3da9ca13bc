package render

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// History prints a person's decisions in order, under the names of their rounds.
func (p *Printer) History(h query.History, events iter.Seq2[query.Event, error]) error {
	p.Linef("%s: %s", h.Label(), h.Standing)
	round, begun := "", false
	for event, err := range events {
		if err != nil {
			return err
		}
		if !begun || event.Round != round {
			round, begun = event.Round, true
			p.Blank()
			title := selection.Textf("Round %q", event.Round)
			if event.Round == "" {
				title = selection.Textf("Before the first round")
			}
			p.Linef("%s (times in %s)", title, h.Zone)
		}
		if p.Linef("  %s  %s", event.At.Format(time.DateTime+".000"), event.What); p.err != nil {
			return p.err
		}
	}
	if !begun {
		p.Linef("Nothing has been asked or decided yet.")
	}
	return p.err
}

type eventDocument struct {
	query.Event
	Text string `json:"text"`
}

// HistoryJSON writes what JSON would, without holding all the events. After an error the
// document is left open, so that no program takes a part for the whole.
func HistoryJSON(w io.Writer, lang selection.Lang, h query.History, events iter.Seq2[query.Event, error]) error {
	const closing, indent = "]\n}\n", "    "
	var pending bytes.Buffer
	if err := JSON(&pending, struct {
		query.History
		Events []eventDocument `json:"events"`
	}{h, []eventDocument{}}); err != nil {
		return err
	}
	pending.Truncate(pending.Len() - len(closing))

	encoder := json.NewEncoder(&pending)
	encoder.SetIndent(indent, "  ")
	encoder.SetEscapeHTML(false)
	separator, end := "\n", closing
	for event, err := range events {
		if err != nil {
			return err
		}
		pending.WriteString(separator + indent)
		if err := encoder.Encode(eventDocument{event, event.What.In(lang)}); err != nil {
			return err
		}
		pending.Truncate(pending.Len() - len("\n"))
		if _, err := pending.WriteTo(w); err != nil {
			return err
		}
		separator, end = ",\n", "\n  "+closing
	}
	pending.WriteString(end)
	_, err := pending.WriteTo(w)
	return err
}
