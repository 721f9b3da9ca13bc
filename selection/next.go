package selection

import (
	"slices"
	"strings"
)

// NextStep is what a message tells its reader to do. Pass one as an argument to
// Textf or Refusef: a terminal shows the command, and a page shows the label
// and offers a button.
type NextStep struct {
	// Command is a command line, or a flag that the reader is to add.
	Command string
	// Value follows the flag, and on a page goes into the field that has the label.
	Value string
	// Placeholder is a word in Command or Value that the reader is to replace.
	Placeholder Phrase
	// Label is what the pages call the step, or the field that stands for the flag.
	Label Phrase
	// Preview is the address of the step's preview, and Page that of a form to
	// fill in first. Neither is set for a flag, or if only an administrator can take the step.
	Preview, Page string
}

// IsZero reports whether there is no step.
func (s NextStep) IsZero() bool { return s == NextStep{} }

// String is the command as it is typed.
func (s NextStep) String() string { return strings.TrimSpace(s.Command + " " + s.Value) }

// With gives a flag its value.
func (s NextStep) With(value string) NextStep {
	s.Value = value
	return s
}

func (s NextStep) wordFor(r reader) string {
	var words string
	switch {
	case r.onPage && s.Value != "":
		words = Textf("“%s” (%s)", s.Label, s.Value).In(r.lang)
	case r.onPage:
		words = Textf("“%s”", s.Label).In(r.lang)
	case strings.HasPrefix(s.Command, "-"):
		words = s.String()
	default:
		words = "`" + s.String() + "`"
	}
	if s.Placeholder == "" {
		return words
	}
	return strings.Replace(words, s.Placeholder.In(English), s.Placeholder.In(r.lang), 1)
}

// Offering adds next steps that the text's words do not name.
func (t Text) Offering(steps ...NextStep) Text {
	t.steps = slices.Concat(t.steps, steps)
	return t
}

// Buttons lists, once each, the text's next steps that a page can offer.
func (t Text) Buttons() (steps []NextStep) {
	for _, step := range t.steps {
		if (step.Preview != "" || step.Page != "") && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	return steps
}

func stepsIn[Arg any](args []Arg) (steps []NextStep) {
	for _, arg := range args {
		switch arg := any(arg).(type) {
		case NextStep:
			steps = append(steps, arg)
		case Text:
			steps = append(steps, arg.steps...)
		case *Refusal:
			steps = append(steps, arg.Text.steps...)
		}
	}
	return steps
}
