package selection

import (
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection/internal/catalog"
)

// Lang is a language that people read the product in.
type Lang string

// The languages that the code itself names. Any other is a file in the catalogue.
const (
	English Lang = catalog.Source
	Chinese Lang = "zh"
)

// Languages lists them all, English first.
func Languages() []Lang {
	all := make([]Lang, len(catalog.Shipped.Languages))
	for i, tag := range catalog.Shipped.Languages {
		all[i] = Lang(tag)
	}
	return all
}

// Known reports whether the product speaks the language.
func (l Lang) Known() bool { return slices.Contains(catalog.Shipped.Languages, string(l)) }

// MatchLang picks the language that best suits a locale or an Accept-Language header.
func MatchLang(preferences string) Lang { return Lang(catalog.Shipped.Match(preferences)) }

// Phrase is a message's English wording, as a format for package fmt, and the
// key of its translations. A test finds every constant of this type, so never
// build one at run time. What follows " ## " is a note to translators.
type Phrase string

// Wording is anything that can word itself.
type Wording interface{ In(Lang) string }

// Text is a message that is worded once its reader's language is known.
type Text struct {
	word  func(reader) string
	steps []NextStep
}

// reader is whom a text is worded for. Pages and commands name a next step differently.
type reader struct {
	lang   Lang
	onPage bool
}

// In words the text in lang, and in English if there is no such language.
func (t Text) In(lang Lang) string { return t.wordFor(reader{lang: lang}) }

// OnPage is like In, but names each next step as the pages do.
func (t Text) OnPage(lang Lang) string { return t.wordFor(reader{lang, true}) }

func (t Text) wordFor(r reader) string {
	if t.IsZero() {
		return ""
	}
	return t.word(r)
}

func (t Text) String() string { return t.In(English) }

// MarshalText gives the English, so that equal texts encode alike.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// IsZero reports whether there is no text.
func (t Text) IsZero() bool { return t.word == nil }

// Textf is a phrase with its arguments. An argument that is a Wording or an
// error appears in the reader's language too, and passes on its next steps.
func Textf(phrase Phrase, args ...any) Text {
	return Text{steps: stepsIn(args), word: func(r reader) string {
		worded := slices.Clone(args)
		for i, arg := range args {
			switch arg := arg.(type) {
			case Text:
				worded[i] = arg.wordFor(r)
			case NextStep:
				worded[i] = arg.wordFor(r)
			case *Refusal:
				worded[i] = arg.Text.wordFor(r)
			case Wording:
				worded[i] = arg.In(r.lang)
			case error:
				worded[i] = Explain(arg, r.lang)
			}
		}
		return catalog.Shipped.Sprintf(string(r.lang), string(phrase), worded...)
	}}
}

// In words a phrase that takes no arguments.
func (p Phrase) In(lang Lang) string { return Textf(p).In(lang) }

// Verbatim is text that reads the same in every language.
func Verbatim(text string) Text { return Text{word: func(reader) string { return text }} }

// Worded is the Text of a function that words something. It carries no next step.
func Worded(word func(Lang) string) Text {
	return Text{word: func(r reader) string { return word(r.lang) }}
}

// Listed joins texts as the reader's language joins the items of a list.
func Listed(items []Text) Text { return Join(items, Textf(",  ## between the items of a list")) }

// Lines puts each text on a line of its own.
func Lines(items []Text) Text { return Join(items, Verbatim("\n")) }

// Join puts a separator between texts.
func Join(items []Text, separator Text) Text {
	return Text{steps: stepsIn(items), word: func(r reader) string {
		worded := make([]string, len(items))
		for i, item := range items {
			worded[i] = item.wordFor(r)
		}
		return strings.Join(worded, separator.wordFor(r))
	}}
}
