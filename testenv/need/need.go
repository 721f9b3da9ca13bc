// Package need gives a test the real services, programs and data that it
// needs, or skips it with a message on how to get them.
//
// With DUOSELECT_TEST_NO_SKIP=1 a missing thing fails the test instead, so
// that a CI run cannot pass by testing nothing.
package need

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const dockerTimeout = 30 * time.Second

// Redis returns the URL of the Redis named by DUOSELECT_TEST_REDIS. Other
// tests use it at the same time: keep to keys of your own and never flush it.
func Redis(t testing.TB) string {
	t.Helper()
	return variable(t, "DUOSELECT_TEST_REDIS", "Redis",
		"run `duoselect testenv up` and export the variables it prints")
}

// Data returns the directory of real data sets named by DUOSELECT_TEST_DATA.
func Data(t testing.TB) string {
	t.Helper()
	dir := variable(t, "DUOSELECT_TEST_DATA", "the real data sets",
		"set DUOSELECT_TEST_DATA to their directory (see docs/testing.md)")
	// Each package's tests run in a directory of their own.
	if !filepath.IsAbs(dir) {
		t.Fatalf("DUOSELECT_TEST_DATA must be an absolute path, not %q", dir)
	}
	if _, err := os.Stat(dir); err != nil {
		t.Fatalf("DUOSELECT_TEST_DATA: %v", err)
	}
	return dir
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name, "install it and put it on PATH")
	}
	return path
}

// Docker returns only if a Docker engine answers.
func Docker(t testing.TB) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), dockerTimeout)
	defer cancel()
	if exec.CommandContext(ctx, "docker", "version").Run() != nil {
		missing(t, "a Docker engine", "start one, so that `docker version` succeeds")
	}
}

func variable(t testing.TB, name, what, remedy string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		missing(t, what, remedy)
	}
	return value
}

func missing(t testing.TB, what, remedy string) {
	t.Helper()
	message := fmt.Sprintf("needs %s: %s", what, remedy)
	if os.Getenv("DUOSELECT_TEST_NO_SKIP") == "1" {
		t.Fatalf("%s (DUOSELECT_TEST_NO_SKIP=1 forbids skipping)", message)
	}
	if err := recordSkip(t.Name(), message); err != nil {
		t.Fatalf("DUOSELECT_TEST_SKIP_LOG: %v", err)
	}
	t.Skip(message)
}

// recordSkip feeds the summary that ends `make test`: by itself, go test says
// nothing of skips.
func recordSkip(test, message string) error {
	path := os.Getenv("DUOSELECT_TEST_SKIP_LOG")
	if path == "" {
		return nil
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(log, "%s\t%s\t%s\n", message, filepath.Base(packageDir), test)
	return errors.Join(err, log.Close())
}
