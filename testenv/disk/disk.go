// Package disk is a file system that can be filled on purpose without touching a
// real disk: a tmpfs in Linux namespaces of its own, which needs no privileges.
package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/duoselect/duoselect/testenv/child"
)

// A Disk is mounted on a directory for the commands of Enter, and for nobody else.
type Disk struct {
	dir string
	// holder keeps the namespaces alive.
	holder *child.Process
}

// Available says why no disk can be made here, if none can.
func Available() error {
	dir, err := os.MkdirTemp("", "duoselect-disk-")
	if err != nil {
		return err
	}
	defer os.Remove(dir)
	d, err := Mount(context.Background(), dir)
	if err != nil {
		return err
	}
	defer d.Close()
	return d.run(context.Background(), "true")
}

// Mount makes an empty disk on dir, which must be absolute. It lasts until Close.
func Mount(ctx context.Context, dir string) (*Disk, error) {
	const script = `mount -t tmpfs -o mode=700 none "$0" && : > "$0/mounted" && exec tail -f /dev/null`
	cmd := exec.CommandContext(context.WithoutCancel(ctx), "unshare", "--map-root-user", "--mount", "sh", "-c", script, dir)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	holder, err := child.Start(cmd)
	if err != nil {
		return nil, err
	}
	d := &Disk{dir: dir, holder: holder}
	if err := holder.WaitReady(ctx, func(context.Context) error { return os.Remove(d.Path("mounted")) }); err != nil {
		d.Close()
		return nil, fmt.Errorf("%w: %s", err, strings.TrimSpace(complaint.String()))
	}
	return d, nil
}

// Path reaches a file on the disk from outside, for programs that do not resolve links themselves.
func (d *Disk) Path(name string) string {
	return filepath.Join("/proc", strconv.Itoa(d.holder.PID()), "root", d.dir, name)
}

// Enter returns a command line that runs argv, in the same process, with the disk on its directory.
func (d *Disk) Enter(argv ...string) []string {
	return append([]string{"nsenter", "--target", strconv.Itoa(d.holder.PID()), "--user", "--mount", "--preserve-credentials", "--"}, argv...)
}

// Fill leaves no room, and returns once a write has failed for that reason.
func (d *Disk) Fill(ctx context.Context) error {
	// Shrunk first to little more than it holds, it is filled without using much memory.
	// Without a source named, mount would repeat the old options, whose uid is not mapped here.
	const spare, shrink = 16 << 20, `mount -o remount,size=$(( $(df -kP "$0" | awk 'END {print $3}') + $1 / 1024 ))k none "$0"`
	if err := d.run(ctx, "sh", "-c", shrink, d.dir, strconv.Itoa(spare)); err != nil {
		return err
	}
	if err := os.WriteFile(d.Path("filler"), make([]byte, 2*spare), 0o600); !errors.Is(err, syscall.ENOSPC) {
		return errors.Join(errors.New("the disk did not fill"), err)
	}
	return nil
}

// Free undoes Fill.
func (d *Disk) Free(ctx context.Context) error {
	return errors.Join(os.RemoveAll(d.Path("filler")), d.run(ctx, "mount", "-o", "remount,size=50%", "none", d.dir))
}

// Close lets the disk and its files go, once the commands that entered it have ended.
func (d *Disk) Close() { d.holder.Kill() }

func (d *Disk) run(ctx context.Context, argv ...string) error {
	argv = d.Enter(argv...)
	if output, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, strings.TrimSpace(string(output)))
	}
	return nil
}
