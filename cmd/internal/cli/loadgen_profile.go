package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/driver/foreign"
	"github.com/duoselect/duoselect/loadgen/profile"
	"github.com/duoselect/duoselect/selection"
)

const defaultProfile = "profile.yaml"

// profileOptions name the profile of another system.
type profileOptions struct {
	path string
	yes  bool
}

func (o *profileOptions) addFlags(a *app, cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.path, "profile", "", a.say("the target is another system, which this YAML `FILE` describes"))
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, a.say("empty the profile's system without asking"))
}

func (o *profileOptions) driver(a *app, target driver.Target, timeout time.Duration) (*foreign.Driver, error) {
	p, err := profile.Load(o.path, a.Getenv)
	if err != nil {
		return nil, err
	}
	options := foreign.Options{Target: target, Timeout: timeout, Log: a.Stderr, Confirm: a.confirm}
	if o.yes {
		options.Confirm = func(context.Context, selection.Text) error { return nil }
	}
	return foreign.New(p, options)
}

func newLoadgenProfileCommand(a *app) *cobra.Command {
	return newGroupCommand("profile", a.say("Describe another selection system, so that it can be stormed"), "", newProfileInitCommand(a), newProfileCheckCommand(a))
}

func newProfileInitCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "init [FILE]",
		Short: a.say("Write a commented profile to begin from (default: %s)", defaultProfile),
		Args:  atMostOneArg,
		RunE: func(_ *cobra.Command, args []string) error {
			return runProfileInit(a, cmp.Or(append(args, defaultProfile)...))
		},
	}
}

func runProfileInit(a *app, path string) error {
	file, err := createPrivate(path)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, profile.Starter)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return show(a, map[string]string{"file": path}, func(out *render.Printer) {
		out.Linef("Wrote %s. Edit it to match the system, then run: duoselect loadgen profile check --target URL --profile %s", path, shellescape.Quote(path))
	})
}

type profileCheckOptions struct {
	profileOptions
	target, caCert string
	reset          bool
	timeout        time.Duration
}

func newProfileCheckCommand(a *app) *cobra.Command {
	var o profileCheckOptions
	cmd := &cobra.Command{
		Use:   "check [FILE]",
		Short: a.say("Play one student through a profile, and show what is sent and answered"),
		Long: a.say(`Sign in one student who has no seat, select, and withdraw if the profile can,
running the queries in between. It shows each request, its reply and the rule
that matched, with secrets masked. Nothing is emptied without --reset.`),
		Example: "  duoselect loadgen profile check --target http://127.0.0.1:8000 --profile legacy.yaml",
		Args:    atMostOneArg,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && o.path != "" || o.timeout <= 0 {
				return usageErrorf("name one profile, and a --patience above zero")
			}
			o.path = cmp.Or(append(args, o.path, defaultProfile)...)
			return o.run(cmd.Context(), a)
		},
	}
	o.addFlags(a, cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.target, "target", "", a.say("the system's `URL`"))
	flags.StringVar(&o.caCert, "ca-cert", "", a.say("trust the certificates in this PEM `FILE` for an https target"))
	flags.BoolVar(&o.reset, "reset", false, a.say("first empty the system with the profile's reset, after asking"))
	flags.DurationVar(&o.timeout, "patience", 30*time.Second, a.say("give up when a step has had no final answer for this long"))
	requireFlags(cmd, "target")
	return cmd
}

func (o *profileCheckOptions) run(ctx context.Context, a *app) error {
	target, err := parseTarget([]string{o.target}, o.caCert)
	if err != nil {
		return err
	}
	d, err := o.driver(a, target, o.timeout)
	if err != nil {
		return err
	}
	entries, err := d.Try(ctx, o.reset, a.lang)
	document := render.TrialDocument{Works: err == nil, Steps: entries}
	return errors.Join(err, show(a, document, func(out *render.Printer) {
		if out.Trial(entries); document.Works {
			out.Linef("The profile works. Storm it with: duoselect loadgen --target %s --profile %s", shellescape.Quote(o.target), shellescape.Quote(o.path))
		}
	}))
}
