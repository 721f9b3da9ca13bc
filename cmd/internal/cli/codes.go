package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
)

type codesOptions struct {
	out  string
	mail mailCodesOptions
	roster.CodeRequest
}

func newCodesCommand(a *app) *cobra.Command {
	var opts codesOptions
	cmd := &cobra.Command{
		Use:   "codes (--out FILE | --mail) [--reissue ID...]",
		Short: a.say("Issue access codes to those who have none"),
		Long: a.say(`Issue access codes to the students and teachers who have none. The office's codes
go into a file of their own, with --role office; only a rehearsal's file has the
shared account's too, for loadgen.

The file is the only copy: the database keeps hashes. It is private to you, and
never overwrites another. A reissued code ends the old one and its sessions.`),
		Example: `  duoselect codes --out codes.csv
  duoselect codes --out software.xlsx --major 软件工程
  duoselect codes --out lost.csv --reissue 031500001 031500002
  duoselect codes --mail --mail-from office@example.edu --public-url https://select.example.edu   # with DUOSELECT_SMTP set`,
		GroupID: groupOffice,
		RunE: func(cmd *cobra.Command, ids []string) error {
			if len(ids) > 0 && len(opts.Reissue) == 0 {
				return usageErrorf("IDs come after --reissue")
			}
			if cmd.Flags().Changed("reissue") && len(opts.Reissue) == 0 {
				return usageErrorf("--reissue needs an ID")
			}
			opts.Reissue = append(opts.Reissue, ids...)
			if opts.mail.wanted {
				return opts.mail.run(cmd.Context(), a, opts.CodeRequest)
			}
			if opts.out == "" {
				return usageErrorf("give --out FILE, or --mail")
			}
			return a.withOffice(cmd.Context(), func(o *office.Office) error { return runCodes(cmd.Context(), a, o, opts) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.out, "out", "", a.say("the new `FILE`: a workbook if it ends in .xlsx, else CSV"))
	flags.StringVar((*string)(&opts.Role), "role", "", a.say("only student, teacher or office"))
	flags.StringVar(&opts.Major, "major", "", a.say("only this major's students or, with --role teacher, the teachers who take it"))
	flags.StringSliceVar(&opts.Reissue, "reissue", nil, a.say("give new codes to each `ID` and nobody else"))
	flags.BoolVar(&opts.ReissueAll, "reissue-all", false, a.say("give new codes to those who have one too"))
	opts.mail.addFlags(a, flags)
	forbidTogether(cmd, "out", "mail")
	forbidTogether(cmd, "reissue", "reissue-all")
	return cmd
}

func runCodes(ctx context.Context, a *app, o *office.Office, opts codesOptions) error {
	plan, err := working(a, selection.Textf("Issuing codes"), func() (roster.CodePlan, error) {
		return issueCodesTo(ctx, o, opts.CodeRequest, opts.out)
	})
	if err != nil {
		return err
	}
	document := struct {
		File   string `json:"file"`
		Issued int    `json:"issued"`
		roster.CodePlan
	}{opts.out, plan.Total(), plan}
	return show(a, document, func(out *render.Printer) {
		if plan.OfficeLacksCode {
			defer out.Line(officeLacksCode)
		}
		if plan.Total() == 0 {
			out.Linef("Everyone asked for has a code already, so %s has none. --reissue ID replaces a lost one.", opts.out)
			return
		}
		out.Linef("Wrote codes to %s: students %d, teachers %d, office %d. It is the only copy: keep it safe.", opts.out, plan.Students, plan.Teachers, plan.Office)
		if len(opts.Reissue) > 0 {
			for _, person := range plan.People {
				out.Line(selection.Verbatim("  " + person.Label()))
			}
		}
		if plan.Replaced > 0 {
			out.Linef("Earlier codes that no longer work: %d.", plan.Replaced)
		}
	})
}

// refuseCodes heads the problems of a file that was given as --codes. Any other error passes through.
func refuseCodes(err error) error {
	if problems, ok := errors.AsType[sheet.Problems](err); ok {
		return selection.Refusef("--codes needs a file as `duoselect codes` wrote it, with the columns role, id, name and code:\n%s", selection.Worded(problems.In))
	}
	return err
}

// issueCodesTo removes its file after a failure, unless the codes in it may have been committed.
func issueCodesTo(ctx context.Context, o *office.Office, request roster.CodeRequest, path string) (roster.CodePlan, error) {
	write := sheet.WriteCSV
	if strings.EqualFold(filepath.Ext(path), ".xlsx") {
		write = sheet.WriteXLSX
	}
	file, err := createPrivate(path)
	if err != nil {
		return roster.CodePlan{}, err
	}
	defer file.Close() // what counts was synced
	saved := false
	plan, err := o.Registrar().IssueCodes(ctx, request, "", func(codes []roster.AccessCode) error {
		err := saveTable(file, write, roster.CodeTable(codes))
		saved = err == nil
		return err
	})
	switch {
	case err == nil:
		return plan, nil
	case saved && !errors.Is(err, store.ErrSuspended):
		return plan, selection.Refusef("%v\nThe codes in %s may or may not have taken effect: try one, and if it fails run this again with another file.", err, path)
	}
	_ = file.Close() // Windows cannot remove an open file
	return plan, errors.Join(err, os.Remove(path))
}
