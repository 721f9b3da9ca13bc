package need

import (
	"os/exec"
	"testing"
)

// debianPython sees Debian's packages, which another python3 on PATH may not.
const debianPython = "/usr/bin/python3"

// Python returns the path of a Python that has module, which debianPackage installs.
func Python(t testing.TB, module, debianPackage string) string {
	t.Helper()
	const found = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))"
	if exec.CommandContext(t.Context(), debianPython, "-c", found, module).Run() != nil {
		missing(t, "the Python module "+module, "install Debian's "+debianPackage)
	}
	return debianPython
}
