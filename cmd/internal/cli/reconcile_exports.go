package cli

import (
	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/foreign"
)

// exportOptions name the tables of another system, for reconcile to audit.
type exportOptions struct {
	teachers, selections string
	seatStatuses         []string
	tables               tableFlags
}

func (o *exportOptions) addFlags(a *app, cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.teachers, "teachers", "", a.say("audit another system: `FILE` with its teachers and their seats"))
	flags.StringVar(&o.selections, "selections", "", a.say("audit another system: `FILE` with its students' selections"))
	flags.StringSliceVar(&o.seatStatuses, "seat-status", nil, a.say("the `VALUES` of the other system's status column that hold a seat"))
	o.tables.register(a, cmd)
	requireTogether(cmd, "teachers", "selections")
	// Alone, these would be ignored, and the verdict would be on --db.
	for _, hint := range []string{"seat-status", "column", "sheet", "encoding"} {
		annotateFlag(cmd, hint, needs, "teachers")
	}
}

func (o *exportOptions) audit(a *app) (audit.Report, error) {
	if o.teachers == "" || o.selections == "" {
		return audit.Report{}, usageErrorf("--teachers and --selections must each name a file")
	}
	teacherFields, selectionFields := foreign.Fields()
	files, err := o.tables.open(tableInput{"teachers", o.teachers, teacherFields}, tableInput{"selections", o.selections, selectionFields})
	if err != nil {
		return audit.Report{}, err
	}
	return working(a, auditing, func() (audit.Report, error) {
		return foreign.Audit(foreign.Exports{Teachers: *files[0], Selections: *files[1], SeatStatuses: o.seatStatuses})
	})
}
