package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/duoselect/duoselect/testenv/need"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"duoselect": main}) }

// Each script runs the real program, with DUOSELECT_DB naming an empty database.
// One that mentions $DATA finds the real data sets there.
func TestScripts(t *testing.T) {
	scripts, err := filepath.Glob("testdata/scripts/*.txtar")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, script := range scripts {
		t.Run("sqlite", func(t *testing.T) {
			runScript(t, script, func() string { return filepath.Join(t.TempDir(), "cohort.db") })
		})
		t.Run("mysql", func(t *testing.T) { runScript(t, script, func() string { return need.MySQL(t) }) })
	}
}

func runScript(t *testing.T, script string, database func() string) {
	t.Helper()
	t.Parallel()
	vars := []string{"DUOSELECT_DB=" + database()}
	if text, err := os.ReadFile(script); err != nil {
		t.Fatal(err)
	} else if bytes.Contains(text, []byte("$DATA")) {
		vars = append(vars, "DATA="+need.Data(t))
	}
	testscript.Run(t, testscript.Params{
		Files: []string{script},
		Setup: func(env *testscript.Env) error { env.Vars = append(env.Vars, vars...); return nil },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "decide": decide},
	})
}

// expectStatus is `status N PROGRAM ARGS…`: the program must exit with exactly N.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
