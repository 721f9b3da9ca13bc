package cli

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/selection"
)

// usageLang is the reader's language even if parsing failed before start could settle it.
func (a *app) usageLang() selection.Lang {
	for _, lang := range []selection.Lang{a.lang, selection.Lang(a.Getenv("DUOSELECT_LANG"))} {
		if lang.Known() {
			return lang
		}
	}
	return a.localeLang()
}

// wordFlagError rewords pflag's errors, which exist only in English, from the catalogue.
func wordFlagError(err error) error {
	if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return selection.Errorf("invalid argument %q for %q flag: %w", e.GetValue(), "--"+e.GetFlag().Name, e.Unwrap())
	}
	if e, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return selection.Errorf("flag needs an argument: --%s", e.GetFlag().Name)
	}
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok && e.GetSpecifiedShortnames() == "" {
		return selection.Errorf("unknown flag: --%s", e.GetSpecifiedName())
	}
	return err
}
