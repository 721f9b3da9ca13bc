package render

import (
	"strings"

	"github.com/duoselect/duoselect/loadgen/driver/foreign"
)

// TrialDocument is the output of loadgen profile check --json.
type TrialDocument struct {
	Works bool            `json:"works"`
	Steps []foreign.Entry `json:"steps"`
}

// Trial prints one student's way through a profile.
func (p *Printer) Trial(entries []foreign.Entry) {
	for _, entry := range entries {
		p.Linef("%s (line %d)", entry.Name, entry.Line)
		p.abridged("  > ", entry.Sent)
		p.abridged("  < ", entry.Received)
		p.verbatim("  = ", entry.Notes...)
		p.Blank()
	}
}

// abridged keeps a page from filling the screen.
func (p *Printer) abridged(indent string, lines []string) {
	const most = 600
	for _, line := range lines {
		runes := []rune(strings.Join(strings.Fields(line), " "))
		if p.verbatim(indent, string(runes[:min(len(runes), most)])); len(runes) > most {
			p.Linef("    … and %d more characters, which --json shows", len(runes)-most)
		}
	}
}
