package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv"
)

// testenvDocument is the output of testenv up --json.
type testenvDocument struct {
	Env   testenv.Kind `json:"env"`
	MySQL string       `json:"mysql"`
	Redis string       `json:"redis"`
}

func newTestenvCommand(a *app) *cobra.Command {
	return newGroupCommand("testenv", a.say("Run a throwaway MySQL and Redis"), groupTesting, newTestenvUpCommand(a))
}

func newTestenvUpCommand(a *app) *cobra.Command {
	var opts testenv.Options
	cmd := &cobra.Command{
		Use:   "up",
		Short: a.say("Start MySQL and Redis, print their URLs, and stop them on Ctrl-C"),
		Long: a.say(`Start MySQL and Redis on loopback and print their URLs as shell variables.
Ctrl-C stops both and deletes their data.

Without --env it uses mysqld and redis-server if both are on PATH and no image
is named, and otherwise the Docker engine.`),
		Example: `  duoselect testenv up > /tmp/services.sh     # then, in another terminal:
  . /tmp/services.sh && make test
  duoselect testenv up --mysql-image mariadb:10.11
  duoselect testenv up --mysql-nodes 3        # a replication group`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkMySQLNodes(opts); err != nil {
				return err
			}
			if opts.MySQLNodes > 1 {
				opts.Kind = testenv.Local
			}
			kinds, err := testenvKinds(opts.Kind, cmd.Flags().Changed("mysql-image") || cmd.Flags().Changed("redis-image"))
			if err != nil {
				return err
			}
			return runTestenvUp(cmd.Context(), a, opts, kinds)
		},
	}
	cmd.Flags().StringVar((*string)(&opts.Kind), "env", "", a.say("local (programs on PATH) or containers (a Docker engine)"))
	addImageFlags(a, cmd, &opts)
	return cmd
}

func addImageFlags(a *app, cmd *cobra.Command, opts *testenv.Options) {
	cmd.Flags().StringVar(&opts.MySQLImage, "mysql-image", testenv.DefaultMySQLImage, a.say("the MySQL or MariaDB image of --env containers"))
	cmd.Flags().StringVar(&opts.RedisImage, "redis-image", testenv.DefaultRedisImage, a.say("the Redis image of --env containers"))
	cmd.Flags().IntVar(&opts.MySQLNodes, "mysql-nodes", 1, a.say("with --env local, 3 or more start a MySQL replication group"))
}

func checkMySQLNodes(opts testenv.Options) error {
	switch n := opts.MySQLNodes; {
	case n == 1:
	case n < testenv.MinGroupSize || n > testenv.MaxGroupSize:
		return usageErrorf("--mysql-nodes must be 1, or from %d to %d for a replication group", testenv.MinGroupSize, testenv.MaxGroupSize)
	case opts.Kind != testenv.Local && opts.Kind != "":
		return usageErrorf("a replication group runs mysqld from PATH: give --env local")
	}
	return nil
}

// testenvKinds lists the environments to try, in order.
func testenvKinds(asked testenv.Kind, imageNamed bool) ([]testenv.Kind, error) {
	switch {
	case asked == testenv.Local && imageNamed:
		return nil, usageErrorf("--mysql-image and --redis-image need --env containers")
	case asked == testenv.Local || asked == testenv.Containers:
		return []testenv.Kind{asked}, nil
	case asked != "":
		return nil, usageErrorf("--env must be local or containers, not %q", asked)
	case imageNamed:
		return []testenv.Kind{testenv.Containers}, nil
	}
	return []testenv.Kind{testenv.Local, testenv.Containers}, nil
}

func runTestenvUp(ctx context.Context, a *app, opts testenv.Options, kinds []testenv.Kind) (err error) {
	var env *testenv.Env
	for _, opts.Kind = range kinds {
		env, err = working(a, selection.Textf("Starting MySQL and Redis"),
			func() (*testenv.Env, error) { return testenv.Start(ctx, opts) })
		if !errors.Is(err, testenv.ErrUnavailable) {
			break
		}
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, env.Close()) }()

	urls := testenvDocument{Env: opts.Kind, MySQL: env.MySQLURL(), Redis: env.Redis.URL()}
	if err := show(a, urls, urls.print); err != nil {
		return err
	}
	a.notes().Line(selection.Textf(
		"MySQL and Redis are up (%s); give the URLs to --db and --redis. Ctrl-C stops both and deletes their data.", opts.Kind))
	<-ctx.Done()
	return nil
}

// print leaves DUOSELECT_DB alone: a shell that runs the tests must not have it set.
func (d testenvDocument) print(out *render.Printer) {
	out.Line(selection.Verbatim("export DUOSELECT_TEST_MYSQL=" + d.MySQL))
	out.Line(selection.Verbatim("export DUOSELECT_TEST_REDIS=" + d.Redis))
}
