package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/selection"
)

// peek reads what is needed before the commands are built: their help and the
// mistakes in a command line are worded in the reader's language too.
func (a *app) peek() {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.BoolP("help", "h", false, "")
	flags.Bool("json", false, "")
	lang := flags.String("lang", a.Getenv("DUOSELECT_LANG"), "")
	_ = flags.Parse(a.Args) // cobra reports any mistake
	if a.firstWord, a.helpLang = flags.Arg(0), selection.Lang(*lang); !a.helpLang.Known() {
		a.helpLang = a.localeLang()
	}
}

// say words a part of the help.
func (a *app) say(phrase selection.Phrase, args ...any) string {
	return selection.Textf(phrase, args...).In(a.helpLang)
}

// wordCobrasHelp puts what cobra adds to the help into the reader's language.
func (a *app) wordCobrasHelp(root *cobra.Command) {
	root.PersistentFlags().BoolP("help", "h", false, a.say("show this help"))
	root.Flags().BoolP("version", "v", false, a.say("print the version"))
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Short = a.say("Show the help of any command")
		case "completion":
			cmd.Short = a.say("Write the completion script for a shell")
		}
	}
	root.SetUsageTemplate(strings.NewReplacer(
		"Usage:", a.say("Usage:"), "Examples:", a.say("Examples:"),
		"Available Commands:", a.say("Available Commands:"), "Additional Commands:", a.say("Additional Commands:"),
		"Global Flags:", a.say("Global Flags:"), "Flags:", a.say("Flags:"),
		`Use "{{.CommandPath}} [command] --help" for more information about a command.`,
		a.say(`Use "%s [command] --help" for more information about a command.`, "{{.CommandPath}}"),
	).Replace(root.UsageTemplate()))
}
