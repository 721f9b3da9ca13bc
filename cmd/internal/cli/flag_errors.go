package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/selection"
)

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
	} else if ok {
		return selection.Errorf("unknown flag: -%s", e.GetSpecifiedShortnames())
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

func atMostOneArg(cmd *cobra.Command, args []string) error {
	return exactArgs(min(len(args), 1))(cmd, args)
}

// noArgs is cobra.NoArgs, with its errors from the catalogue.
func noArgs(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return nil
	case cmd.HasSubCommands():
		return unknownCommand(cmd, args[0])
	}
	return selection.Errorf("%q is not a flag or a flag's value; put quotes around a value that has spaces", args[0])
}

func unknownCommand(parent *cobra.Command, name string) error {
	parent.SuggestionsMinimumDistance = 2
	if similar := parent.SuggestionsFor(name); len(similar) > 0 {
		return selection.Errorf("unknown command %q for %q; did you mean %s?", name, parent.CommandPath(), strings.Join(similar, ", "))
	}
	return selection.Errorf("unknown command %q for %q", name, parent.CommandPath())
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

// checkFlagPairs refuses a flag that is given with one that it forbids, or without one that it needs.
func checkFlagPairs(cmd *cobra.Command) (err error) {
	flags := cmd.Flags()
	flags.Visit(func(flag *pflag.Flag) {
		for _, other := range flag.Annotations[forbids] {
			if err == nil && other != flag.Name && flags.Changed(other) {
				err = selection.Errorf("--%s and --%s cannot be given together", flag.Name, other)
			}
		}
		for _, other := range flag.Annotations[needs] {
			if err == nil && !flags.Changed(other) {
				err = selection.Errorf("--%s needs --%s", flag.Name, other)
			}
		}
	})
	return err
}
