package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection/server"
)

// pagesOptions are select-serve's flags for its pages.
type pagesOptions struct {
	signIns []demoSignIn
}

type demoSignIn struct{}

func (*pagesOptions) addFlags(*cobra.Command) {}

// prepare runs before --db is opened, and may point it elsewhere.
func (*pagesOptions) prepare(context.Context, *app) (cleanUp func(), err error) {
	return func() {}, nil
}

func (*pagesOptions) newPages(*app, *service) func(*server.Server) fasthttp.RequestHandler {
	return nil
}

func (*pagesOptions) printSignIns(*render.Printer) {}
