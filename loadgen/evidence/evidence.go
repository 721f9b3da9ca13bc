// Package evidence keeps all that is known of a run in one directory, and reads its history back.
package evidence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection"
)

// What an evidence directory holds.
const (
	historyFile = "history.jsonl"
	jsonFile    = "report.json"
	htmlFile    = "report.html"
	junitFile   = "junit.xml"
	tablesDir   = "tables"
	logsDir     = "logs"
)

// A Keeper writes a run's evidence.
type Keeper struct {
	// Dir is where. If it is empty, only a run that did not pass is kept, in a temporary directory.
	Dir string
	// JSON and JUnit write a report as the command line prints it.
	JSON, JUnit func(io.Writer, *report.Report) error
}

// Reserve makes the directory before the storm, so that no run is wasted on one that cannot be used.
func (k Keeper) Reserve() error {
	if k.Dir == "" {
		return nil
	}
	for _, name := range []string{historyFile, jsonFile, htmlFile, junitFile, tablesDir, logsDir} {
		if _, err := os.Lstat(filepath.Join(k.Dir, name)); err == nil {
			return selection.Refusef("%s already holds %s, and evidence is never overwritten: give --out another directory", k.Dir, name)
		}
	}
	if err := os.MkdirAll(k.Dir, 0o755); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

// Keep writes the run, its report and copies of the logs, and names the directory in the report.
func (k Keeper) Keep(r *report.Report, run *history.Run, logs []string) (err error) {
	if k.Dir == "" && r.Passed() {
		return nil
	}
	if k.Dir == "" {
		if k.Dir, err = os.MkdirTemp("", "duoselect-storm-"); err != nil {
			return selection.Refusef("keep the evidence: %w", err)
		}
	}
	r.Evidence = k.Dir
	files := tablesOf(run)
	files[historyFile] = func(w io.Writer) error { return history.Write(w, run) }
	files[jsonFile] = func(w io.Writer) error { return k.JSON(w, r) }
	files[junitFile] = func(w io.Writer) error { return k.JUnit(w, r) }
	files[htmlFile] = r.WriteHTML
	for _, log := range logs {
		files[filepath.Join(logsDir, filepath.Base(log))] = copyOf(log)
	}
	for name, write := range files {
		err = errors.Join(err, writeFile(filepath.Join(k.Dir, name), write))
	}
	return err
}

func writeFile(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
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

// ReadHistory reads a history file, or the one in an evidence directory.
func ReadHistory(path string) (*history.Run, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, historyFile)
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
