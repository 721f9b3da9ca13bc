package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
)

type seedTemplateOptions struct{ out, format string }

func newSeedTemplateCommand(a *app) *cobra.Command {
	var opts seedTemplateOptions
	cmd := &cobra.Command{
		Use:   "template",
		Short: a.say("Write empty rosters and lists to fill in"),
		Long: a.say(`Write teachers, students, topics, quotas, choices and rankings files to fill in,
with headers in --lang. In .xlsx the ID columns are formatted as text, which keeps
leading zeros. No file is overwritten.`),
		Example: "  duoselect seed template --out forms --lang zh",
		Args:    noArgs,
		RunE:    func(*cobra.Command, []string) error { return runSeedTemplate(a, opts) },
	}
	cmd.Flags().StringVar(&opts.out, "out", ".", a.say("the `DIR` to write to"))
	cmd.Flags().StringVar(&opts.format, "format", "xlsx", a.say("xlsx or csv"))
	return cmd
}

func runSeedTemplate(a *app, opts seedTemplateOptions) error {
	write, err := sheet.WriterFor("." + opts.format)
	if err != nil {
		return usageErrorf("--format must be xlsx or csv, not %q", opts.format)
	}
	if err := os.MkdirAll(opts.out, 0o750); err != nil {
		return err
	}
	var paths []string
	for _, kind := range roster.Kinds {
		path := filepath.Join(opts.out, string(kind)+"."+opts.format)
		file, err := createPrivate(path)
		if err == nil {
			paths = append(paths, path)
			err = errors.Join(saveTable(file, write, roster.Template(kind, a.lang)), file.Close())
		}
		if err != nil {
			for _, written := range paths {
				err = errors.Join(err, os.Remove(written))
			}
			return err
		}
	}
	return show(a, map[string][]string{"files": paths}, func(out *render.Printer) {
		for _, path := range paths {
			out.Linef("Wrote %s", path)
		}
		out.Linef("Fill in the first two, then: duoselect seed import --teachers %s --students %s", paths[0], paths[1])
	})
}
