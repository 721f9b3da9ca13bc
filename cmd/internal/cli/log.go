package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection/query"
)

// mostLogSteps bounds the memory that one page of the log takes.
const mostLogSteps = 100_000

func newLogCommand(a *app) *cobra.Command {
	var page, limit int
	cmd := &cobra.Command{
		Use:   "log",
		Short: a.say("Show what the office did, who did it and when"),
		Long: a.say(`Show what the office did, who did it and when, newest first. A step on a page
names its staff account, and a command the operating system's user. A step on many
students is one line; history ID has each student's part in it.`),
		Example: "  duoselect log\n  duoselect log --page 2\n  duoselect log --limit 10000 --json",
		GroupID: groupOffice,
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if page < 1 || limit < 1 || limit > mostLogSteps {
				return usageErrorf("--page must be at least 1, and --limit from 1 to %d", mostLogSteps)
			}
			return a.withReader(cmd.Context(), func(r *query.Reader) error {
				log, err := r.Log(cmd.Context(), page, limit)
				if err != nil {
					return err
				}
				return show(a, logDocumentOf(a, log), func(out *render.Printer) { printLog(out, log, page) })
			})
		},
	}
	cmd.Flags().IntVar(&page, "page", 1, a.say("which page; the first has the latest steps"))
	cmd.Flags().IntVar(&limit, "limit", query.LogPage, a.say("how many steps a page has"))
	return cmd
}

type logDocument struct {
	query.Log
	Steps []logStepDocument `json:"steps"`
}

type logStepDocument struct {
	query.LogEntry
	Text string `json:"text"`
}

func logDocumentOf(a *app, log query.Log) logDocument {
	document := logDocument{log, make([]logStepDocument, len(log.Steps))}
	for i, step := range log.Steps {
		document.Steps[i] = logStepDocument{step, step.What.In(a.lang)}
	}
	return document
}

func printLog(out *render.Printer, log query.Log, page int) {
	if len(log.Steps) == 0 {
		out.Linef("This page of the log is empty.")
		return
	}
	out.Linef("Newest first (times in %s)", log.Zone)
	for _, step := range log.Steps {
		out.Linef("  %s  [%s]  %s", step.At.Format(time.DateTime), step.Who, step.What)
	}
	if log.Older {
		out.Linef("--page %d has earlier steps.", page+1)
	}
}
