package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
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

// exactArgs is cobra.ExactArgs, with its error from the catalogue.
func exactArgs(n int) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != n {
			return selection.Errorf("accepts %d arg(s), received %d", n, len(args))
		}
		return nil
	}
}

// checkRequiredFlags is cobra's ValidateRequiredFlags, with its error from the catalogue.
func checkRequiredFlags(cmd *cobra.Command) error {
	var missing []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Annotations[cobra.BashCompOneRequiredFlag] != nil && !flag.Changed {
			missing = append(missing, strconv.Quote(flag.Name))
		}
	})
	if len(missing) > 0 {
		return selection.Errorf("required flag(s) %s not set", strings.Join(missing, ", "))
	}
	return nil
}
