package testenv

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/duoselect/duoselect/testenv/child"
)

// local hosts a server as a child process, in a private temporary directory.
type local struct {
	program string
	args    []string
	dir     string
	// install prepares the data directory before the first start.
	install func(context.Context) error
	process *child.Process
}

func newLocal(name string) (*local, error) {
	program, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("%s is %w on PATH: install it, or use --env containers, which needs a Docker engine; %s",
			name, ErrUnavailable, embeddedHint)
	}
	dir, err := os.MkdirTemp("", "duoselect-"+name+"-")
	if err != nil {
		return nil, err
	}
	return &local{program: program, dir: dir}, nil
}

func (l *local) path(name string) string { return filepath.Join(l.dir, name) }

// writeSecret passes a password by file, since anyone can list command lines.
func (l *local) writeSecret(name, text string) error {
	return os.WriteFile(l.path(name), []byte(text), 0o600)
}

func (l *local) start(ctx context.Context) (err error) {
	if l.process == nil {
		if err := l.install(ctx); err != nil {
			return err
		}
	}
	process, err := l.spawn(context.WithoutCancel(ctx), l.program, l.args...)
	if err == nil {
		l.process = process
	}
	return err
}

// run runs a program to its end, with its output in the server's log.
func (l *local) run(ctx context.Context, program string, args ...string) error {
	process, err := l.spawn(ctx, program, args...)
	if err == nil {
		err = process.Wait()
	}
	if err != nil {
		return fmt.Errorf("prepare its data with %s: %w", filepath.Base(program), err)
	}
	return nil
}

func (l *local) spawn(ctx context.Context, program string, args ...string) (*child.Process, error) {
	log, err := os.OpenFile(l.path("log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = l.dir, log, log
	return child.Start(cmd)
}

func (l *local) kill(context.Context) error {
	if l.process != nil {
		l.process.Kill()
	}
	return nil
}

func (l *local) ended(ctx context.Context) error { return l.process.Ended(ctx) }

func (l *local) log(context.Context) (string, error) {
	text, err := os.ReadFile(l.path("log"))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(text), err
}

func (l *local) remove() error {
	return errors.Join(l.kill(context.Background()), os.RemoveAll(l.dir))
}
