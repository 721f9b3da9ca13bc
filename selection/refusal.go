package selection

import (
	"errors"
	"fmt"
	"strings"
)

// wordedError is an error that exists in both languages, its causes included.
type wordedError struct {
	text   Text
	causes []error
}

func (e *wordedError) Error() string   { return e.text.EN }
func (e *wordedError) Unwrap() []error { return e.causes }

// Refusal is an error that its reader can act on, and so exists in both
// languages and is safe to show on a page.
type Refusal struct { //nolint:errname // the users' word for it
	Text   Text
	causes []error
}

func (r *Refusal) Error() string   { return r.Text.EN }
func (r *Refusal) Unwrap() []error { return r.causes }

// Refusef makes an error as Textf makes a Text. It wraps every argument that
// is an error, and its formats may use %w.
//
// The result is a *Refusal unless it quotes an error that is none. Such a cause
// may name a database or a path, and is not the caller's fault, so pages and
// the API must treat the whole as a failure of the server.
func Refusef(en, zh string, args ...any) error {
	text := Text{EN: fmt.Errorf(en, argsIn(English, args)...).Error(), ZH: fmt.Errorf(zh, argsIn(Chinese, args)...).Error()}
	var causes []error
	safe := true
	for _, arg := range args {
		if cause, ok := arg.(error); ok {
			causes, safe = append(causes, cause), safe && isOnlyRefusal(cause)
		}
	}
	if !safe {
		return &wordedError{text, causes}
	}
	return &Refusal{text, causes}
}

// isOnlyRefusal reports whether err is a Refusal with no words added to it.
func isOnlyRefusal(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Error() == err.Error()
}

// Explain words err in lang. Parts that exist only in English, such as what
// fmt.Errorf or errors.Join added, stay in their place in English.
func Explain(err error, lang Lang) string {
	if lang != Chinese {
		return err.Error()
	}
	switch err := err.(type) { //nolint:errorlint // each link of the chain is worded by itself
	case *Refusal:
		return err.Text.ZH
	case *wordedError:
		return err.text.ZH
	case interface{ Unwrap() []error }:
		return translateCauses(err.(error).Error(), err.Unwrap()...)
	case interface{ Unwrap() error }:
		return translateCauses(err.(error).Error(), err.Unwrap())
	}
	return err.Error()
}

// translateCauses puts into Chinese each cause that message quotes.
func translateCauses(message string, causes ...error) string {
	for _, cause := range causes {
		if cause != nil {
			message = strings.Replace(message, cause.Error(), Explain(cause, Chinese), 1)
		}
	}
	return message
}
