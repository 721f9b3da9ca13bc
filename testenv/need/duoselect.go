package need

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Duoselect returns the path of the real program: DUOSELECT_TEST_BINARY if it
// is set, as `make test` does, or else one built once per test process.
func Duoselect(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("DUOSELECT_TEST_BINARY"); path != "" {
		return path
	}
	path, err := buildOnce()
	if err != nil {
		t.Fatalf("build duoselect: %v", err)
	}
	return path
}

// Read at start-up, because tests may change directory out of the module.
var packageDir, _ = os.Getwd()

var buildOnce = sync.OnceValues(build)

// build leaves the program in the checkout's bin/test, since nothing would
// remove a temporary copy when the test process ends. It arrives there by a
// rename: another package's tests may be running it.
func build() (string, error) {
	root, err := goCommand("list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return "", err
	}
	suffix, err := goCommand("env", "GOEXE")
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, "bin", "test", "duoselect"+suffix)
	draft := fmt.Sprintf("%s.%d", path, os.Getpid())
	if _, err := goCommand("build", "-o", draft, filepath.Join(root, "cmd", "duoselect")); err != nil {
		return "", err
	}
	return path, os.Rename(draft, path)
}

func goCommand(args ...string) (string, error) {
	var complaints strings.Builder
	cmd := exec.CommandContext(context.Background(), "go", args...)
	cmd.Dir, cmd.Stderr = packageDir, &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &complaints)
	}
	return strings.TrimSpace(string(out)), nil
}
