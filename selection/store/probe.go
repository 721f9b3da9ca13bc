package store

import (
	"context"
	"time"
)

// A probe is smaller than a decision, and may still fit on a disk that has just refused one.
const fullDiskMemory = 5 * time.Second

// failedWrite is a write that found the disk full.
type failedWrite struct {
	err error
	at  time.Time
}

// CheckWritable fails while the database is away, read-only, full, locked, or waits for a replica.
// A step of the office that is at work is no outage, although decisions wait for it.
func (s *Store) CheckWritable(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	verdicts := make(chan error, 2)
	go func() { verdicts <- s.commitProbe(ctx) }()
	go func() {
		if s.awaitHeartbeat(ctx) {
			verdicts <- nil
		}
	}()
	return <-verdicts
}

// commitProbe commits one row, under the locks that every decision needs.
func (s *Store) commitProbe(ctx context.Context) error {
	// The row is a lease that nobody holds. Its time changes, or no commit would reach the log.
	probe := "REPLACE INTO lease (name, holder, expires) SELECT 'probe', '', ? FROM " + cohortJoin + s.shareLock
	write := func(tx *Tx) error {
		rows, err := tx.exec(probe, micros(time.Now()))
		if err == nil && rows == 0 {
			return noCohort(s.name)
		}
		return err
	}
	if !s.mysql {
		if full := s.lastFullDisk.Load(); full != nil && time.Since(full.at) < fullDiskMemory {
			return full.err
		}
		return s.transact(ctx, s.decisions, nil, write)
	}
	// Each statement commits by itself, so a server that freezes here holds nothing.
	tx := s.on(ctx, s.decisions)
	_, err := tx.exec("SELECT 1 FROM student, teacher, choose_record, journal, outbox WHERE FALSE FOR UPDATE")
	if err == nil {
		err = write(tx)
	}
	return s.explainReadOnly(ctx, err)
}

func (s *Store) noteFullDisk(err error) {
	if sqliteDiskFull(err) {
		s.lastFullDisk.Store(&failedWrite{err, time.Now()})
	}
}
