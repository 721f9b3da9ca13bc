package profile

import (
	"context"
	"io"
	"os/exec"
	"time"
)

const resetTimeout = 10 * time.Minute

// RefuseLiveCohort fails if the profile's database is that of a live duoselect cohort.
func (p *Profile) RefuseLiveCohort(ctx context.Context) error {
	db, err := p.open(ctx, false)
	if err != nil {
		return err
	}
	defer db.Close()
	live, err := db.HoldsLiveCohort(ctx)
	if err != nil {
		return p.databaseAt.Errorf("database: %w", err)
	}
	if live {
		return p.databaseAt.Errorf("%s holds a live cohort of duoselect, which is never stormed", db)
	}
	return nil
}

// HasResetCommand reports whether a reset runs a program.
func (p *Profile) HasResetCommand() bool { return len(p.command) > 0 }

// Reset runs the reset statements and then the reset command, and returns the
// emptied tables. The command's output goes to log, and never into an error.
func (p *Profile) Reset(ctx context.Context, log io.Writer) (*Tables, error) {
	ctx, cancel := context.WithTimeout(ctx, resetTimeout)
	defer cancel()
	if err := p.RefuseLiveCohort(ctx); err != nil {
		return nil, err
	}
	if err := p.runStatements(ctx); err != nil {
		return nil, err
	}
	if err := p.runCommand(ctx, log); err != nil {
		return nil, err
	}
	t, err := p.Read(ctx)
	if err != nil {
		return nil, err
	}
	if len(t.Seats) > 0 {
		return nil, p.resetAt.Errorf("the reset leaves %d seats in the selections query; it must remove them all", len(t.Seats))
	}
	for _, teacher := range t.Teachers {
		if teacher.Remain != teacher.Capacity {
			return nil, p.resetAt.Errorf("the reset leaves %d seats in the counter of teacher %q; it must set held or remain back too", teacher.Capacity-teacher.Remain, teacher.ID())
		}
	}
	return t, nil
}

func (p *Profile) runStatements(ctx context.Context) error {
	if len(p.reset) == 0 {
		return nil
	}
	db, err := p.open(ctx, true)
	if err != nil {
		return err
	}
	defer db.Close()
	for _, statement := range p.reset {
		if _, err := db.ExecContext(ctx, statement.Text); err != nil {
			return statement.Errorf("the reset failed: %w; inside [ ], put quotes around a statement that holds a comma", err)
		}
	}
	return nil
}

func (p *Profile) runCommand(ctx context.Context, log io.Writer) (err error) {
	if !p.HasResetCommand() {
		return nil
	}
	words := make([]string, len(p.command))
	for i, word := range p.command {
		if words[i], err = word.Expand(envValues{p}); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p.beside("."), log, log, time.Second
	// A command may leave a restarted server behind, which keeps its output open.
	if err := cmd.Run(); err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()) {
		return p.commandAt.Errorf("reset_command failed: %w", err)
	}
	return nil
}
