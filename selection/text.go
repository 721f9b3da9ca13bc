package selection

import (
	"errors"
	"fmt"
)

// Lang is a language that people read the product in.
type Lang string

// The languages.
const (
	English Lang = "en"
	Chinese Lang = "zh"
)

// Text is one phrase in both languages.
type Text struct{ EN, ZH string }

// In returns the phrase in lang, and in English for any other value.
func (t Text) In(lang Lang) string {
	if lang == Chinese {
		return t.ZH
	}
	return t.EN
}

// Verbatim is text that reads the same in both languages.
func Verbatim(text string) Text { return Text{EN: text, ZH: text} }

// InBoth is the Text of something that can word itself.
func InBoth(in func(Lang) string) Text { return Text{EN: in(English), ZH: in(Chinese)} }

// Textf formats both languages with the same arguments. An argument that is
// itself a Text, or an error, appears in the matching language.
func Textf(en, zh string, args ...any) Text {
	return Text{EN: fmt.Sprintf(en, argsIn(English, args)...), ZH: fmt.Sprintf(zh, argsIn(Chinese, args)...)}
}

func argsIn(lang Lang, args []any) []any {
	localized := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Text:
			localized[i] = arg.In(lang)
		case error:
			localized[i] = errors.New(Explain(arg, lang))
		default:
			localized[i] = arg
		}
	}
	return localized
}
