package selection

import (
	"errors"
	"slices"
	"strings"
)

// wordedError is an error that exists in every language, its causes included.
type wordedError struct {
	text   Text
	causes []error
}

func (e *wordedError) Error() string   { return e.text.String() }
func (e *wordedError) Unwrap() []error { return e.causes }

// Refusal is an error that its reader can act on, and so exists in every
// language and is safe to show on a page.
type Refusal struct { //nolint:errname // the users' word for it
	Text   Text
	causes []error
}

func (r *Refusal) Error() string   { return r.Text.String() }
func (r *Refusal) Unwrap() []error { return r.causes }

// Refusef makes an error as Textf makes a Text. It wraps every argument that
// is an error, and its phrase may use %w.
//
// The result is a *Refusal unless it quotes an error that is none. Such a cause
// may name a database or a path, and is not the caller's fault, so pages and
// the API must treat the whole as a failure of the server.
func Refusef(phrase Phrase, args ...any) error {
	causes := causesIn(args)
	if slices.ContainsFunc(causes, func(cause error) bool { return !isOnlyRefusal(cause) }) {
		return Errorf(phrase, args...)
	}
	return &Refusal{Textf(phrase, args...), causes}
}

// Errorf is like Refusef, but never makes a *Refusal. It is for what only an
// administrator should read: failures of the server, and mistakes in its flags.
func Errorf(phrase Phrase, args ...any) error {
	return &wordedError{Textf(phrase, args...), causesIn(args)}
}

func causesIn(args []any) (causes []error) {
	for _, arg := range args {
		if cause, ok := arg.(error); ok {
			causes = append(causes, cause)
		}
	}
	return causes
}

// isOnlyRefusal reports whether err is a Refusal with no words added to it.
func isOnlyRefusal(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Error() == err.Error()
}

// Explain words err in lang. Parts that exist only in English, such as what
// fmt.Errorf or errors.Join added, stay in their place in English.
func Explain(err error, lang Lang) string {
	if lang == English {
		return err.Error()
	}
	switch err := err.(type) { //nolint:errorlint // each link of the chain is worded by itself
	case *Refusal:
		return err.Text.In(lang)
	case *wordedError:
		return err.text.In(lang)
	case interface{ Unwrap() []error }:
		return translateCauses(lang, err.(error).Error(), err.Unwrap()...)
	case interface{ Unwrap() error }:
		return translateCauses(lang, err.(error).Error(), err.Unwrap())
	}
	return err.Error()
}

// translateCauses puts into lang each cause that message quotes.
func translateCauses(lang Lang, message string, causes ...error) string {
	for _, cause := range causes {
		if cause != nil {
			message = strings.Replace(message, cause.Error(), Explain(cause, lang), 1)
		}
	}
	return message
}
