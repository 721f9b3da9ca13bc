package rig

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// verdicts are the refusals that settle a step, by the words of its command.
// Anything else is a failure, so new wording can cost a verdict but not falsify one.
var verdicts = map[string]history.Outcome{
	"has no seat left":  history.Refused,
	"nobody is evicted": history.Refused,
	"is confirmed with": history.Done, // by an earlier try, whose answer was lost
}

// Office takes a step with the command that an office would type. It implements runner.Office.
func (r *Rig) Office(ctx context.Context, c *plan.Cohort, step plan.OfficeStep) (history.Outcome, error) {
	r.amended = true
	args, err := r.officeArgs(c, step)
	if err != nil {
		return history.Unsettled, err
	}
	output, err := r.command(ctx, args...).CombinedOutput()
	if err == nil {
		return history.Done, nil
	}
	for words, outcome := range verdicts {
		if bytes.Contains(output, []byte(words)) {
			return outcome, nil
		}
	}
	return history.Unsettled, fmt.Errorf("%w: %s", err, bytes.TrimSpace(output))
}

func (r *Rig) officeArgs(c *plan.Cohort, step plan.OfficeStep) ([]string, error) {
	const reason = "--reason=storm"
	teacher, capacity := c.TeacherID(step.Teacher), strconv.Itoa(step.Capacity)
	switch step.Act {
	case plan.ActCapacity:
		return []string{"capacity", reason, "--", teacher, capacity}, nil
	case plan.ActAssign:
		return []string{"assign", reason, "--", c.StudentID(step.Student), teacher}, nil
	case plan.ActEdit:
		return []string{"round", "edit", "--closes", time.Now().Add(24 * time.Hour).Format(time.RFC3339)}, nil
	case plan.ActClose:
		return []string{"round", "close"}, nil
	}
	listed := r.spec.Teachers[slices.IndexFunc(r.spec.Teachers, func(t selection.Teacher) bool { return string(t.ID) == teacher })]
	teachers, students := filepath.Join(r.dir, "teachers.csv"), filepath.Join(r.dir, "students.csv")
	return []string{"seed", "import", "--encoding=utf-8", "--teachers", teachers, "--students", students}, errors.Join(
		writeRoster(teachers, []string{"id", "name", "capacity"}, []string{teacher, listed.Name, capacity}),
		writeRoster(students, []string{"id", "name"}, []string{plan.Newcomer, "Newcomer"}))
}

func writeRoster(path string, rows ...[]string) error {
	var text bytes.Buffer
	return errors.Join(csv.NewWriter(&text).WriteAll(rows), os.WriteFile(path, text.Bytes(), 0o600))
}
