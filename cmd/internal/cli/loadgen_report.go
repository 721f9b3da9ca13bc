package cli

import (
	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/loadgen"
)

func newLoadgenReportCommand(a *app) *cobra.Command {
	var opts outputOptions
	cmd := &cobra.Command{
		Use:   "report FILE",
		Short: a.say("Check and summarise a recorded storm again"),
		Long:  a.say("Check and summarise a recorded storm again. FILE is a history.jsonl, or the directory that holds it."),
		Example: `  duoselect loadgen report storm/history.jsonl --threshold 'p99<50ms'
  duoselect loadgen report storm --lang zh --html 报告.html`,
		Args: exactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return runLoadgenReport(a, &opts, args[0]) },
	}
	opts.addFlags(a, cmd)
	opts.addHTMLFlag(a, cmd)
	return cmd
}

func runLoadgenReport(a *app, opts *outputOptions, path string) error {
	out, err := opts.parse(a)
	if err != nil {
		return err
	}
	if err := opts.reserve(out.Evidence); err != nil {
		return err
	}
	r, err := loadgen.Recheck(path, out)
	return opts.finish(a, r, err)
}
