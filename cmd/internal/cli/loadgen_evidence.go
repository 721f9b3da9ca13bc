package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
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

// keepEvidence writes all that is known of a run to dir. A run that did not pass is kept even without one.
func (a *app) keepEvidence(dir string, r *report.Report, run *history.Run, logs []string) (err error) {
	if dir == "" && r.Passed() {
		return nil
	}
	if dir == "" {
		if dir, err = os.MkdirTemp("", "duoselect-storm-"); err != nil {
			return selection.Refusef("keep the evidence: %w", err)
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
	_, err = working(a, selection.Textf("Writing the evidence"), func() (_ struct{}, err error) {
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
			table := sheet.Output{Columns: []sheet.Column{{Header: "id"}, {Header: "capacity", Number: true}, {Header: "remain", Number: true}}}
			for _, t := range storm.After.Teachers {
				table.Rows = append(table.Rows, []string{t.ID, strconv.Itoa(t.Capacity), strconv.Itoa(t.Remain)})
			}
			return sheet.WriteCSV(w, table)
		}
		files[prefix+"selections.csv"] = func(w io.Writer) error {
			table := sheet.Output{Columns: []sheet.Column{{Header: "student_id"}, {Header: "teacher_id"}, {Header: "status"}}}
			for _, record := range storm.After.Records {
				table.Rows = append(table.Rows, []string{record.StudentID, record.TeacherID, record.State})
			}
			return sheet.WriteCSV(w, table)
		}
	}
	return files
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
