package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/cmd/internal/cli"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestPlacingWPI2017(t *testing.T) {
	file := func(name string) string { return filepath.Join(need.Data(t), "wpi", "2017", name+".csv") }
	expected, err := os.ReadFile(file("expected-stable"))
	if err != nil {
		t.Fatal(err)
	}
	need.Databases(t, func(t *testing.T, url string) {
		run := officeAt(t, url)
		run("seed", "import", "--teachers", file("teachers"), "--students", file("students"))
		run("round", "create", "2017", "--mode", "ranked", "--opens", "now", "--closes", "2999-01-01T00:00:00Z", "--max-choices", "46")
		run("choices", "import", "--choices", file("choices"), "--rankings", file("rankings"))
		run("round", "close")
		if sum := run("place", "--method", "optimal").Placement; sum.Placed != 928 || sum.RankSum != 2772 {
			t.Errorf("optimal placed %d with a rank sum of %d", sum.Placed, sum.RankSum)
		}
		var pairs []string
		for _, move := range run("place", "--method", "stable", "--apply").Moves {
			pairs = append(pairs, fmt.Sprintf("%s,%s", move.Student.ID, move.To.ID))
		}
		if want := strings.Fields(string(expected))[1:]; !slices.Equal(pairs, want) {
			t.Errorf("the %d stable pairs differ from the %d expected", len(pairs), len(want))
		}
		if sum := run("place", "--method", "stable", "--fill", "--apply").Placement; sum.Filled != 59 || len(sum.Left) != 0 {
			t.Errorf("filling gave %+v", sum)
		}
		run("round", "publish", "--yes")
		run("reconcile")
	})
}

func TestPlacingGlasgow(t *testing.T) {
	data := need.Data(t)
	for year, want := range map[string]struct{ placed, rankSum int }{"4": {34, 50}, "8": {51, 101}} {
		file := func(name string) string { return filepath.Join(data, "glasgow", year, name+".csv") }
		need.Databases(t, func(t *testing.T, url string) {
			run := officeAt(t, url)
			run("seed", "import", "--teachers", file("teachers"), "--students", file("students"), "--topics", file("topics"))
			run("round", "create", year, "--mode", "ranked", "--opens", "now", "--closes", "2999-01-01T00:00:00Z", "--max-choices", "10")
			run("choices", "import", "--choices", file("choices"))
			run("round", "close")
			if sum := run("place", "--method", "optimal", "--apply").Placement; sum.Placed != want.placed || sum.RankSum != want.rankSum || len(sum.Left) > 0 {
				t.Errorf("year %s: got %+v, want %+v", year, sum, want)
			}
			run("round", "publish", "--yes")
			run("reconcile")
		})
	}
}

// officeAt runs commands that must succeed on a database, and gives the plan of a placement.
func officeAt(t *testing.T, url string) func(args ...string) office.Plan {
	return func(args ...string) (plan office.Plan) {
		t.Helper()
		var stdout, stderr bytes.Buffer
		process := cli.Process{Args: append(args, "--json", "--db", url), Getenv: func(string) string { return "" }, Stdout: &stdout, Stderr: &stderr}
		if status := cli.Run(t.Context(), process); status != 0 {
			t.Fatalf("%v: exit %d: %s%s", args, status, &stderr, &stdout)
		}
		if args[0] == "place" {
			if err := json.Unmarshal(stdout.Bytes(), &plan); err != nil {
				t.Fatal(err)
			}
		}
		return plan
	}
}
