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
type Text struct{ word func(Lang) string }

// In words the text in lang, and in English if there is no such language.
func (t Text) In(lang Lang) string {
	if t.IsZero() {
		return ""
	}
	return t.word(lang)
}

func (t Text) String() string { return t.In(English) }

// MarshalText gives the English, so that equal texts encode alike.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// IsZero reports whether there is no text.
func (t Text) IsZero() bool { return t.word == nil }

// Textf is a phrase with its arguments. An argument that is a Wording or an
// error appears in the reader's language too.
func Textf(phrase Phrase, args ...any) Text {
	return Text{func(lang Lang) string {
		worded := slices.Clone(args)
		for i, arg := range args {
			switch arg := arg.(type) {
			case Wording:
				worded[i] = arg.In(lang)
			case error:
				worded[i] = Explain(arg, lang)
			}
		}
		return catalog.Shipped.Sprintf(string(lang), string(phrase), worded...)
	}}
}

// In words a phrase that takes no arguments.
func (p Phrase) In(lang Lang) string { return Textf(p).In(lang) }

// Verbatim is text that reads the same in every language.
func Verbatim(text string) Text { return Text{func(Lang) string { return text }} }

// Worded is the Text of a function that words something.
func Worded(word func(Lang) string) Text { return Text{word} }

// Listed joins texts as the reader's language joins the items of a list.
func Listed(items []Text) Text {
	return Text{func(lang Lang) string {
		worded := make([]string, len(items))
		for i, item := range items {
			worded[i] = item.In(lang)
		}
		return strings.Join(worded, Phrase(",  ## between the items of a list").In(lang))
	}}
}
