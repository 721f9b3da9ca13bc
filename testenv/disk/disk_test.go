package disk_test

import (
	"errors"
	"os"
	"syscall"
	"testing"

	"github.com/duoselect/duoselect/testenv/disk"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestADiskFillsAndIsFreedAndNobodyElseSeesIt(t *testing.T) {
	need.Unshare(t)
	need.Program(t, "nsenter")
	dir := t.TempDir()
	d, err := disk.Mount(t.Context(), dir)
	must.Succeed(t, err)
	defer d.Close()
	for _, name := range []string{"first", "second"} {
		must.Succeed(t, d.Fill(t.Context()))
		if err := os.WriteFile(d.Path(name), []byte("a"), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("a write to a full disk gave %v", err)
		}
		must.Succeed(t, d.Free(t.Context()))
		must.Succeed(t, os.WriteFile(d.Path(name), make([]byte, 20<<20), 0o600))
	}
	if seen, err := os.ReadDir(dir); err != nil || len(seen) > 0 {
		t.Errorf("the real directory holds %v: %v", seen, err)
	}
}
