package store

import (
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// read is one query, and what to do with each of its rows.
type read struct {
	query string
	args  []any
	scan  func(*sql.Rows) error
}

// readAll runs reads in order.
func (snap *Snapshot) readAll(reads []read) error {
	switch {
	case snap.pipeline != nil && !snap.pipeline.begun:
		return snap.beginWith(reads)
	case snap.pipeline != nil && len(reads) > 1:
		return snap.readAtOnce(reads)
	}
	for _, r := range reads {
		if err := snap.each(r.query, r.args, r.scan); err != nil {
			return err
		}
	}
	return nil
}

// beginWith relies on the driver passing over a statement that gives no rows.
func (snap *Snapshot) beginWith(reads []read) error {
	snap.pipeline.begun = true
	cohort := read{"START TRANSACTION;" + selectCohort + snap.cohortLock, nil, func(rows *sql.Rows) error { return scanCohort(rows, &snap.Cohort) }}
	if err := snap.readAtOnce(append([]read{cohort}, reads...)); err != nil || snap.Cohort.ID != "" {
		return err
	}
	return ErrNoCohort
}

func (snap *Snapshot) readAtOnce(reads []read) (err error) {
	queries, args := make([]string, len(reads)), make([][]any, len(reads))
	for i, r := range reads {
		queries[i], args[i] = r.query, r.args
	}
	rows, err := snap.source.QueryContext(snap.ctx, strings.Join(queries, ";"), slices.Concat(args...)...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for i, r := range reads {
		if i > 0 && !rows.NextResultSet() {
			return errors.Join(selection.Errorf("a query went unanswered"), rows.Err())
		}
		if err := scanAll(rows, r.scan); err != nil {
			return err
		}
	}
	return nil
}
