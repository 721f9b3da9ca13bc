package rig

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/disk"
)

const fullFor = 2 * time.Second

// noRoom is how SQLite, MySQL and MariaDB log a full disk.
var noRoom = regexp.MustCompile(`(?i)disk is full|no space left`)

func canFillDisk(s Spec) error {
	if s.Env.Kind != Embedded && s.Env.Kind != testenv.Local {
		return selection.Refusef("it needs --env embedded or --env local")
	}
	if s.Env.MySQLNodes > 1 {
		return needsLoneMySQL(s)
	}
	return machineLacks(disk.Available())
}

// mountDisk puts SQLite's files, or MySQL's binary log, on a disk that can be filled.
func (r *Rig) mountDisk(ctx context.Context) (err error) {
	if !slices.Contains(r.spec.Faults, DiskFull) {
		return nil
	}
	dir := filepath.Join(r.dir, "disk")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	if r.disk, err = disk.Mount(ctx, dir); err == nil {
		r.db = filepath.Join(dir, filepath.Base(r.db))
		r.spec.Env.MySQLArgs = append(slices.Clip(r.spec.Env.MySQLArgs), "--log-bin="+r.disk.Path("binlog"))
	}
	return err
}

func (r *Rig) sqliteOnDisk() bool { return r.disk != nil && r.env == nil }

// copyToDisk replaces the servers' SQLite file with the one that this process
// made at the same path, under the mount that it cannot see.
func (r *Rig) copyToDisk() error {
	if !r.sqliteOnDisk() {
		return nil
	}
	data, err := os.ReadFile(r.db)
	if err != nil {
		return err
	}
	path := r.disk.Path(filepath.Base(r.db))
	return errors.Join(os.RemoveAll(path+"-wal"), os.RemoveAll(path+"-shm"), os.WriteFile(path, data, 0o600))
}

func (r *Rig) diskFull(ctx context.Context, strike runner.Strike) error {
	before := r.complaintsOfNoRoom(ctx)
	err := r.disk.Fill(ctx)
	if err == nil {
		strike.HoldWhile(func() bool {
			time.Sleep(fullFor)
			return r.complaintsOfNoRoom(ctx) > before
		}, history.Injection{})
	}
	if err := errors.Join(err, r.disk.Free(ctx)); err != nil || r.env == nil {
		return err
	}
	// MySQL would look for room again only after a minute.
	return r.env.MySQL.Restart(ctx)
}

// complaintsOfNoRoom counts them in the logs. One that cannot be read has none, so the fault counts as missed.
func (r *Rig) complaintsOfNoRoom(ctx context.Context) (n int) {
	if r.env != nil {
		log, _ := r.env.MySQL.Log(ctx)
		return len(noRoom.FindAllString(log, -1))
	}
	for _, path := range r.Logs() {
		log, _ := os.ReadFile(path)
		n += len(noRoom.FindAll(log, -1))
	}
	return n
}
