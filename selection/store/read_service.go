package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

// ServiceState is the little that a server reads often, to learn what else to read again.
type ServiceState struct {
	Cohort   selection.Cohort
	Strategy selection.Strategy
	Switches int64 // how often the strategy was set, even to what it was
	SignOuts int64
	SignOns  int64
}

// ServiceState reads the state in one statement.
func (s *Store) ServiceState(ctx context.Context) (p ServiceState, err error) {
	row := s.reads.QueryRowContext(ctx, "SELECT v.strategy, v.switches, v.sign_outs, v.sign_ons, "+cohortColumns+" FROM service v, "+cohortJoin)
	if err := scanCohort(row, &p.Cohort, &p.Strategy, &p.Switches, &p.SignOuts, &p.SignOns); err != nil {
		return p, selection.Errorf("read the cohort in %s: %w", s.name, err)
	}
	return p, nil
}

// SignOutsAfter lists the sessions ended since ServiceState counted seen of them.
func (s *Store) SignOutsAfter(ctx context.Context, seen int64) ([]auth.SessionID, error) {
	return column[auth.SessionID](s.reader(ctx), "SELECT session_id FROM sign_out WHERE seq > ?", seen)
}

// RowLockWaits is how often any transaction on the MySQL server has waited for a row. It is 0 on SQLite.
func (s *Store) RowLockWaits(ctx context.Context) (waits int64, err error) {
	if !s.mysql {
		return 0, nil
	}
	var name string
	err = s.reads.QueryRowContext(ctx, "SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_waits'").Scan(&name, &waits)
	return waits, err
}

// DurabilityWarnings names each setting under which a crash could lose an acknowledged seat.
func (s *Store) DurabilityWarnings(ctx context.Context) (warnings []string, err error) {
	if !s.mysql {
		return nil, nil
	}
	var flushLog, syncBinlog int
	var binlog sql.NullBool
	const query = "SELECT @@global.innodb_flush_log_at_trx_commit, @@global.sync_binlog, @@global.log_bin"
	if err := s.reads.QueryRowContext(ctx, query).Scan(&flushLog, &syncBinlog, &binlog); err != nil {
		return nil, selection.Errorf("read the durability settings of %s: %w", s.name, err)
	}
	if flushLog != 1 {
		warnings = append(warnings, fmt.Sprintf("innodb_flush_log_at_trx_commit is %d: set it to 1", flushLog))
	}
	if binlog.Bool && syncBinlog != 1 {
		warnings = append(warnings, fmt.Sprintf("sync_binlog is %d: set it to 1", syncBinlog))
	}
	return warnings, nil
}

// Server is a running select-serve, as it last described itself.
type Server struct {
	ID       string             `json:"id"`
	Host     string             `json:"host"`
	Address  string             `json:"address"`
	Strategy selection.Strategy `json:"strategy"`
	HasRedis bool               `json:"redis"`
}

// Servers lists the servers that are running at now.
func (s *Store) Servers(ctx context.Context, now time.Time) ([]Server, error) {
	return collect(s.reader(ctx), func(rows *sql.Rows, v *Server) error {
		return rows.Scan(&v.ID, &v.Host, &v.Address, &v.Strategy, &v.HasRedis)
	}, "SELECT id, host, address, strategy, has_redis FROM server WHERE expires > ? ORDER BY host, address", micros(now))
}

// LeaseHolder is empty if nobody holds the lease at now.
func (snap *Snapshot) LeaseHolder(name string, now time.Time) (string, error) {
	holder, _, err := first(column[string](snap, "SELECT holder FROM lease WHERE name = ? AND expires > ?", name, micros(now)))
	return holder, err
}
