package rig

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/proxy"
)

const startTimeout = time.Minute

// A server is one select-serve process. It keeps its address when it is started again.
type server struct {
	rig     *Rig
	address string
	log     string
	process *child.Process
	// dbLink is nil unless a fault needs it.
	dbLink *proxy.Proxy
}

// command runs the program on the rig's databases and on none of the user's
// settings, which could point it at a real cohort or a real alert channel.
func (r *Rig) command(ctx context.Context, args ...string) *exec.Cmd {
	argv := append([]string{r.spec.Program}, args...)
	if r.sqliteOnDisk() {
		argv = r.disk.Enter(argv...)
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = r.dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "DUOSELECT_") })
	cmd.Env = append(cmd.Env, "DUOSELECT_DB="+r.db, "DUOSELECT_REDIS="+r.redis, "DUOSELECT_LANG=en")
	return cmd
}

func (s *server) start(ctx context.Context) (err error) {
	if s.address == "" {
		if s.address, err = child.FreeAddr(); err != nil {
			return err
		}
	}
	log, err := os.OpenFile(s.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	spec := s.rig.spec
	cmd := s.rig.command(context.WithoutCancel(ctx), "select-serve", "--listen", s.address, "--metrics-listen", "off",
		"--strategy", string(spec.Strategy), "--rate-limit", spec.RateLimit)
	if s.dbLink != nil {
		cmd.Env = append(cmd.Env, "DUOSELECT_DB="+s.rig.env.MySQL.URLVia(s.dbLink.Addr()))
	}
	cmd.Stdout, cmd.Stderr = log, log
	started := s.timesServing()
	process, err := child.Start(cmd)
	if err != nil {
		return selection.Refusef("start a server: %w", err)
	}
	s.process = process
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	// Wait for the server's log line, because an answer on the port could come from any program.
	err = s.process.WaitReady(ctx, func(context.Context) error {
		if s.timesServing() == started {
			return selection.Refusef("it is not serving yet")
		}
		return nil
	})
	if err != nil {
		s.process.Kill()
		return selection.Refusef("a server did not start: %w\n%s", err, s.logTail())
	}
	return nil
}

func (s *server) timesServing() int {
	written, _ := os.ReadFile(s.log) // an unreadable log counts as empty, so the start times out
	return bytes.Count(written, []byte("Serving http://"+s.address))
}

func (s *server) logTail() string {
	const kept = 5
	written, _ := os.ReadFile(s.log) // the error that this adds to is reported either way
	lines := slices.Collect(strings.Lines(string(written)))
	return strings.TrimSpace(strings.Join(lines[max(0, len(lines)-kept):], ""))
}
