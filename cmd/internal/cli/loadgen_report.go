package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection"
)

func newLoadgenReportCommand(a *app) *cobra.Command {
	var opts outputOptions
	cmd := &cobra.Command{
		Use:   "report FILE",
		Short: "Check and summarise a recorded storm again",
		Long:  "Check and summarise a recorded storm again. FILE is a history.jsonl, or the directory that holds it.",
		Example: `  duoselect loadgen report storm/history.jsonl --threshold 'p99<50ms'
  duoselect loadgen report storm --lang zh --html 报告.html`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return runLoadgenReport(a, &opts, args[0]) },
	}
	opts.addFlags(cmd)
	opts.addHTMLFlag(cmd)
	return cmd
}

func runLoadgenReport(a *app, opts *outputOptions, path string) error {
	if err := opts.parseThresholds(); err != nil {
		return err
	}
	defer collectEagerly()()
	judged, err := working(a, selection.Textf("Checking"), func() (loadgen.Judged, error) {
		run, err := readHistory(path)
		if err != nil {
			return loadgen.Judged{}, err
		}
		return loadgen.Judge(run, a.lang), opts.reserve(opts.dir)
	})
	if err != nil {
		return err
	}
	r := report.New(judged.Run, judged.Results, opts.thresholds, a.lang)
	if opts.dir != "" {
		err = a.keepEvidence(opts.dir, r, judged.Run, nil)
	}
	return opts.finish(a, r, err)
}

func readHistory(path string) (*history.Run, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, evidenceHistory)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, selection.Refusef("there is no history %s: a storm writes one when given --out DIR", path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	run, err := history.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return run, nil
}
