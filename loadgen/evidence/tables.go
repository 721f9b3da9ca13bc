package evidence

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/selection/sheet"
)

// tablesOf gives each storm's final tables, in the form that reconcile reads.
func tablesOf(run *history.Run) map[string]func(io.Writer) error {
	files := map[string]func(io.Writer) error{}
	for i, storm := range run.Storms {
		if storm.After == nil {
			continue
		}
		prefix := filepath.Join(tablesDir, fmt.Sprintf("%d-%s-", i+1, storm.Plan.Scenario))
		files[prefix+"teachers.csv"] = func(w io.Writer) error { return sheet.WriteCSV(w, teachersOf(storm.After)) }
		files[prefix+"selections.csv"] = func(w io.Writer) error { return sheet.WriteCSV(w, selectionsOf(storm.After)) }
	}
	return files
}

func teachersOf(audit *history.Audit) sheet.Output {
	table := sheet.Output{Columns: []sheet.Column{{Header: "id"}, {Header: "capacity", Number: true}, {Header: "remain", Number: true}}}
	for _, t := range audit.Teachers {
		table.Rows = append(table.Rows, []string{t.ID, strconv.Itoa(t.Capacity), strconv.Itoa(t.Remain)})
	}
	return table
}

func selectionsOf(audit *history.Audit) sheet.Output {
	table := sheet.Output{Columns: []sheet.Column{{Header: "student_id"}, {Header: "teacher_id"}, {Header: "status"}}}
	for _, record := range audit.Records {
		table.Rows = append(table.Rows, []string{record.StudentID, record.TeacherID, record.State})
	}
	return table
}
