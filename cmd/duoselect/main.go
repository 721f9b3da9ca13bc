// Command duoselect runs thesis-advisor selection rounds and proves them correct under load.
package main

import (
	"os"

	"github.com/duoselect/duoselect/cmd/internal/cli"
)

func main() { os.Exit(cli.Main()) }
