package need

import (
	"os/exec"
	"testing"
)

// Unshare returns the path of unshare, if it can give a command mounts of its own.
func Unshare(t testing.TB) string {
	t.Helper()
	path := Program(t, "unshare")
	if exec.CommandContext(t.Context(), path, "--map-root-user", "--mount", "mount", "-t", "tmpfs", "none", t.TempDir()).Run() != nil {
		missing(t, "user namespaces", "allow them, so that `unshare --map-root-user --mount true` succeeds")
	}
	return path
}
