package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	switchTimeout = 10 * time.Second
	switchPoll    = 100 * time.Millisecond
)

// strategies is the strategy that was last set, and the one that each running server uses.
type strategies struct {
	Strategy selection.Strategy `json:"strategy"`
	Servers  []store.Server     `json:"servers"`
}

func newStrategyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:       "strategy [NAME]",
		Short:     a.say("Show or switch the strategy of every running server"),
		Long:      a.say("Show or switch the strategy of every running server, with no restart. NAME is one of %v.", selection.Strategies),
		ValidArgs: namesOf(selection.Strategies),
		GroupID:   groupService,
		Args:      atMostOneArg,
		Example:   "  duoselect strategy\n  duoselect strategy pessimistic",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && !slices.Contains(cmd.ValidArgs, args[0]) {
				return usageErrorf("there is no strategy %q: choose from %s", args[0], strings.Join(cmd.ValidArgs, ", "))
			}
			a.onlyReads = len(args) == 0
			return a.withStore(cmd.Context(), func(s *store.Store) error { return runStrategy(cmd.Context(), a, s, args) })
		},
	}
}

func runStrategy(ctx context.Context, a *app, s *store.Store, args []string) error {
	now, err := readStrategies(ctx, s)
	if err == nil && len(args) == 1 {
		now, err = working(a, selection.Textf("Waiting for the servers"), func() (strategies, error) {
			return switchStrategy(ctx, a, s, selection.Strategy(args[0]), now.Servers)
		})
	}
	if err != nil {
		return err
	}
	return show(a, now, now.print)
}

func readStrategies(ctx context.Context, s *store.Store) (strategies, error) {
	state, err := s.ServiceState(ctx)
	if err != nil {
		return strategies{}, err
	}
	servers, err := s.Servers(ctx, time.Now())
	return strategies{state.Strategy, append([]store.Server{}, servers...)}, err
}

// switchStrategy sets the strategy, and waits until every running server says that it uses it.
func switchStrategy(ctx context.Context, a *app, s *store.Store, to selection.Strategy, running []store.Server) (strategies, error) {
	allHaveRedis := (a.redis != "" || len(running) > 0) && !slices.ContainsFunc(running, func(v store.Server) bool { return !v.HasRedis })
	if to.NeedsRedis() && !allHaveRedis {
		return strategies{}, selection.Refusef("the strategy %s needs Redis: start every server with --redis first", to)
	}
	if err := newOffice(s).As(a.actor()).SwitchStrategy(ctx, to); err != nil {
		return strategies{}, err
	}
	for deadline := time.Now().Add(switchTimeout); ; time.Sleep(switchPoll) {
		now, err := readStrategies(ctx, s)
		behind := slices.IndexFunc(now.Servers, func(v store.Server) bool { return v.Strategy != to })
		if err != nil || behind < 0 {
			return now, err
		}
		if v := now.Servers[behind]; time.Now().After(deadline) {
			return now, selection.Refusef("the server at %s on %s still uses %s: see its log", v.Address, v.Host, v.Strategy)
		}
	}
}

func (s strategies) print(out *render.Printer) {
	out.Linef("Strategy: %s", s.Strategy)
	if len(s.Servers) == 0 {
		out.Linef("No server is running.")
		return
	}
	var rows [][]string
	for _, v := range s.Servers {
		rows = append(rows, []string{v.Host, v.Address, string(v.Strategy)})
	}
	out.Table([]selection.Text{selection.Textf("Host"), selection.Textf("Address"), selection.Textf("Strategy")}, rows)
}
