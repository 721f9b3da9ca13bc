package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/paper"
	"github.com/duoselect/duoselect/selection/query"
)

func newPrintCommand(a *app) *cobra.Command {
	return newGroupCommand("print", a.say("Lay out forms, lists, the notice or code slips for A4 paper"), groupOffice,
		newPrintResultsCommand(a, paper.KindForms, "One form for each student, with lines to sign"),
		newPrintResultsCommand(a, paper.KindLists, "One list of students for each teacher"),
		newPrintResultsCommand(a, paper.KindNotice, "The public notice (公示), with masked student numbers"),
		newPrintSlipsCommand(a))
}

func newPrintResultsCommand(a *app, kind paper.Kind, short selection.Phrase) *cobra.Command {
	var out, only string
	cmd := &cobra.Command{
		Use: string(kind) + " --out FILE.html", Short: a.say(short), Long: a.say("%s. Only published results are printed.", short),
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withReader(cmd.Context(), func(r *query.Reader) error {
				results, err := r.Results(cmd.Context())
				if err != nil {
					return err
				}
				document, err := paper.OfResults(kind, results, only)
				if err != nil {
					return err
				}
				return savePaper(a, document, out)
			})
		},
	}
	addPaperFileFlag(a, cmd, &out)
	cmd.Flags().StringVar(&only, "only", "", a.say("only this student or teacher ID, class, major or department"))
	return cmd
}

func newPrintSlipsCommand(a *app) *cobra.Command {
	var out, codes, address string
	cmd := &cobra.Command{
		Use: "slips --codes FILE --out FILE.html", Short: a.say("Access codes to cut apart, by class"), Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runPrintSlips(cmd.Context(), a, codes, address, out)
		},
	}
	addPaperFileFlag(a, cmd, &out)
	cmd.Flags().StringVar(&codes, "codes", "", a.say("the `FILE` that duoselect codes wrote"))
	cmd.Flags().StringVar(&address, "public-url", "", a.say("the `URL` at which to sign in, for each slip"))
	requireFlags(cmd, "codes")
	return cmd
}

func runPrintSlips(ctx context.Context, a *app, codes, address, out string) error {
	file, err := openTable(codes)
	if err != nil {
		return err
	}
	return a.readOnly().withOffice(ctx, func(o *office.Office) error {
		slips, err := o.Registrar().Slips(ctx, file)
		if err != nil {
			return refuseCodes(err)
		}
		return savePaper(a, paper.OfSlips(slips, address), out)
	})
}

func addPaperFileFlag(a *app, cmd *cobra.Command, out *string) {
	cmd.Flags().StringVar(out, "out", "", a.say("the new `FILE`, to print from a browser"))
	requireFlags(cmd, "out")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !strings.HasPrefix(strings.ToLower(filepath.Ext(*out)), ".htm") {
			return usageErrorf("--out must end in .html; for a PDF, open that in a browser and print it to a file")
		}
		return nil
	}
}

func savePaper(a *app, document paper.Document, path string) error {
	file, err := createPrivate(path)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	if err := errors.Join(document.Write(buffer, a.lang), buffer.Flush(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	saved := struct {
		File   string `json:"file"`
		Remark string `json:"remark,omitempty"`
	}{path, document.Remark.In(a.lang)}
	return show(a, saved, func(out *render.Printer) {
		out.Linef("Wrote %s. Open it in a browser, and print.", path)
		if !document.Remark.IsZero() {
			out.Line(document.Remark)
		}
	})
}
