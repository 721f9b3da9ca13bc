package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
)

type resultsOptions struct{ by, out string }

func newExportCommand(a *app) *cobra.Command {
	var opts resultsOptions
	cmd := &cobra.Command{
		Use:   "export --by student|teacher|topic --out FILE",
		Short: a.say("Write the results to a .csv or .xlsx file"),
		Long: a.say(`Write a row for every student, placed or not, or for every teacher or topic.
Placements not yet published are included. Headers and wording follow --lang.

An earlier export is replaced; any other file is never overwritten.`),
		Example: `  duoselect export --by student --out results.csv
  duoselect export --by teacher --out 导师名单.xlsx --lang zh`,
		GroupID: groupOffice,
		Args:    noArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runExport(cmd.Context(), a, opts) },
	}
	cmd.Flags().StringVar(&opts.by, "by", "student", a.say("a row for each student, teacher or topic"))
	cmd.Flags().StringVar(&opts.out, "out", "", a.say("the `FILE`, ending in .csv or .xlsx"))
	requireFlags(cmd, "out")
	return cmd
}

func runExport(ctx context.Context, a *app, opts resultsOptions) error {
	export, known := roster.Exports[opts.by]
	if !known {
		return usageErrorf("--by must be student, teacher or topic, not %q", opts.by)
	}
	write, err := sheet.WriterFor(opts.out)
	if err != nil {
		return usageError{err}
	}
	table, err := working(a, selection.Textf("Exporting"), func() (table sheet.Output, err error) {
		err = a.readOnly().withOffice(ctx, func(o *office.Office) (err error) {
			table, err = export(o.Registrar(), ctx, a.lang)
			return err
		})
		if err == nil {
			err = replaceExport(opts.out, write, table)
		}
		return table, err
	})
	if err != nil {
		return err
	}
	document := struct {
		File string `json:"file"`
		By   string `json:"by"`
		Rows int    `json:"rows"`
	}{opts.out, opts.by, len(table.Rows)}
	return show(a, document, func(out *render.Printer) {
		out.Linef("Wrote %s, with a row for each %s: %d.", opts.out, roleNames[selection.Role(opts.by)], len(table.Rows))
	})
}

// replaceExport writes the whole file or leaves the old one. A slip of the
// name must not cost a roster, or the only copy of the access codes.
func replaceExport(path string, write sheet.Writer, table sheet.Output) error {
	old, err := sheet.Open(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(old.Data) > 0 {
		if _, err := sheet.Read(old, roster.ExportSchema); err != nil {
			return selection.Refusef("%s exists and is not an earlier export, so it is not overwritten: choose another name", path)
		}
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".export-*")
	if err != nil {
		return selection.Refusef("cannot write %s: %v", path, errors.Unwrap(err))
	}
	if err = errors.Join(saveTable(draft, write, table), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}
