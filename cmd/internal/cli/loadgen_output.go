package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/seeds/sheet"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/tabular"
)

// The files of an evidence directory, beside the servers' logs.
const (
	evidenceHistory = "history.jsonl"
	evidenceJSON    = "report.json"
	evidenceHTML    = "report.html"
	evidenceJUnit   = "junit.xml"
	evidenceTables  = "tables"
	evidenceLogs    = "logs"
)

// outputOptions say how a run is judged and where its results go.
type outputOptions struct {
	dir, html, junit string
	thresholdTexts   []string
	thresholds       []report.Threshold
}

func (o *outputOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&o.thresholdTexts, "threshold", nil, "exit 4 unless every storm meets this `LIMIT`, such as 'p99<200ms', 'rate>1000' or 'errors<1%'; repeatable")
	flags.StringVar(&o.dir, "out", "", "keep the history, reports, final tables and server logs in `DIR`")
	flags.StringVar(&o.junit, "junit", "", "write a JUnit report to `FILE`")
}

func (o *outputOptions) addHTMLFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.html, "html", "", "write the HTML report to `FILE`")
}

func (o *outputOptions) parseThresholds() error {
	for _, text := range o.thresholdTexts {
		threshold, err := report.ParseThreshold(text)
		if err != nil {
			return usageError{err}
		}
		o.thresholds = append(o.thresholds, threshold)
	}
	return nil
}

// reserve finds out, before the storm and not after it, that its results have somewhere to go.
func (o *outputOptions) reserve(dir string) error {
	if dir != "" {
		for _, name := range []string{evidenceHistory, evidenceJSON, evidenceHTML, evidenceJUnit, evidenceTables, evidenceLogs} {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return selection.Refusef("%s already holds %s, and evidence is never overwritten: give --out another directory",
					"%s 中已有 %s，证据不会被覆盖：请为 --out 另选目录", dir, name)
			}
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	for _, path := range []string{o.html, o.junit} {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("%s cannot be written: %w", path, err)
		}
	}
	return nil
}

// keepEvidence writes all that is known of a run to dir. A run that did not pass is kept even without one.
func (a *app) keepEvidence(dir string, r *report.Report, run *history.Run, logs []string) (err error) {
	if dir == "" && r.Passed() {
		return nil
	}
	if dir == "" {
		if dir, err = os.MkdirTemp("", "duoselect-storm-"); err != nil {
			return fmt.Errorf("keep the evidence: %w", err)
		}
	}
	r.Evidence = dir
	files := tablesOf(run)
	files[evidenceHistory] = func(w io.Writer) error { return history.Write(w, run) }
	files[evidenceJSON] = func(w io.Writer) error { return render.JSON(w, r) }
	files[evidenceHTML], files[evidenceJUnit] = r.WriteHTML, junitOf(r)
	for _, log := range logs {
		files[filepath.Join(evidenceLogs, filepath.Base(log))] = copyOf(log)
	}
	_, err = working(a, selection.Text{EN: "Writing the evidence", ZH: "正在保存证据"}, func() (_ struct{}, err error) {
		for name, write := range files {
			path := filepath.Join(dir, name)
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), writeReportFile(path, write))
		}
		return struct{}{}, err
	})
	return err
}

// tablesOf gives each storm's final tables, in the form that reconcile reads.
func tablesOf(run *history.Run) map[string]func(io.Writer) error {
	files := map[string]func(io.Writer) error{}
	for i, storm := range run.Storms {
		if storm.After == nil {
			continue
		}
		prefix := filepath.Join(evidenceTables, fmt.Sprintf("%d-%s-", i+1, storm.Plan.Scenario))
		files[prefix+"teachers.csv"] = func(w io.Writer) error {
			table := tabular.Output{Columns: []tabular.Column{{Header: "id"}, {Header: "capacity", Number: true}, {Header: "remain", Number: true}}}
			for _, t := range storm.After.Teachers {
				table.Rows = append(table.Rows, []string{t.ID, strconv.Itoa(t.Capacity), strconv.Itoa(t.Remain)})
			}
			return sheet.WriteCSV(w, table)
		}
		files[prefix+"selections.csv"] = func(w io.Writer) error {
			table := tabular.Output{Columns: []tabular.Column{{Header: "student_id"}, {Header: "teacher_id"}, {Header: "status"}}}
			for _, record := range storm.After.Records {
				table.Rows = append(table.Rows, []string{record.StudentID, record.TeacherID, record.State})
			}
			return sheet.WriteCSV(w, table)
		}
	}
	return files
}

func junitOf(reports ...*report.Report) func(io.Writer) error {
	return func(w io.Writer) error {
		var suites []render.JUnitSuite
		for _, r := range reports {
			suites = append(suites, render.StormSuite(r))
		}
		return render.JUnit(w, suites...)
	}
}

func copyOf(path string) func(io.Writer) error {
	return func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}
}

// writeReportFile writes a file, unless no path was given for it.
func writeReportFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
