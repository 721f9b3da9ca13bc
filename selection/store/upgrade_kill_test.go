package store_test

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// trialMigration has every kind of statement, and a conversion that would show if it ran twice.
const trialMigration = `
ALTER TABLE trial ADD COLUMN late INTEGER NOT NULL DEFAULT 7;
ALTER TABLE choose_record ADD COLUMN trial_a INTEGER NOT NULL DEFAULT 0; -- a remark;
ALTER TABLE choose_record ADD COLUMN trial_b TEXT;
ALTER TABLE ranking ADD COLUMN trial_a VARCHAR(8) NOT NULL DEFAULT '';
ALTER TABLE ranking MODIFY COLUMN trial_a VARCHAR(16) NOT NULL DEFAULT '';
ALTER TABLE lease MODIFY COLUMN holder VARCHAR(300) NOT NULL;
CREATE INDEX trial_record ON choose_record (trial_a);
CREATE TABLE trial (
  teacher_id VARCHAR(64) NOT NULL,
  PRIMARY KEY (teacher_id)
) {keyed table};
CREATE UNIQUE INDEX trial_late ON trial (late, teacher_id);
CREATE TABLE trial_lasting (
  id INTEGER NOT NULL PRIMARY KEY
) {lasting table};
INSERT INTO trial (teacher_id) SELECT id FROM teacher;
INSERT INTO trial_lasting (id) VALUES (1);
UPDATE choose_record SET trial_a = trial_a + 1;
`

// twoDatabases runs test with two empty databases of each kind.
func twoDatabases(t *testing.T, test func(t *testing.T, first, second string)) {
	need.Databases(t, func(t *testing.T, url string) {
		second := filepath.Join(t.TempDir(), "second.db")
		if strings.HasSuffix(t.Name(), "mysql") {
			second = need.MySQL(t)
		} else if strings.HasSuffix(t.Name(), "mariadb") {
			second = need.MariaDB(t)
		}
		test(t, url, second)
	})
}

func TestUpgradeSurvivesAKillAtEveryStatement(t *testing.T) {
	must.Succeed(t, store.AddMigration(t, trialMigration))
	for _, name := range []string{"format1", "format1-midpass"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			twoDatabases(t, func(t *testing.T, calm, killed string) {
				storetest.Restore(t, calm, name)
				storetest.Restore(t, killed, name)
				released, db := contentsOf(t, killed), storetest.SQL(t, killed)
				upgrade(t, calm)
				upgraded := contentsOf(t, calm)
				killAtEveryStatement(t, killed, func() {
					// The old release checks only this number.
					if storetest.Count(t, db, "SELECT MAX(version) FROM duoselect_schema") == 1 {
						expectSame(t, contentsOf(t, killed), released)
					}
					if s, err := store.OpenToRead(t.Context(), killed); err == nil {
						must.Succeed(t, s.Close())
						expectSame(t, contentsOf(t, killed), upgraded)
					} else if !errors.Is(err, store.ErrNeedsUpgrade) {
						t.Fatal(err)
					}
				})
				expectSame(t, contentsOf(t, killed), upgraded)
				if n := storetest.Count(t, db, "SELECT COUNT(*) FROM choose_record WHERE trial_a <> 1"); n != 0 {
					t.Errorf("%d records were not converted exactly once", n)
				}
			})
		})
	}
}

func TestAKilledCreationEndsLikeAnUpgrade(t *testing.T) {
	must.Succeed(t, store.AddMigration(t, trialMigration))
	twoDatabases(t, func(t *testing.T, old, fresh string) {
		storetest.Restore(t, old, "format1-rush")
		upgrade(t, old)
		killAtEveryStatement(t, fresh, func() {
			if _, err := store.Open(t.Context(), fresh); !errors.Is(err, store.ErrNoCohort) {
				t.Fatalf("Open = %v", err)
			}
		})
		expectSame(t, contentsOf(t, fresh), shapeOf(t, old))
	})
}

// killAtEveryStatement migrates again and again. Each run dies right after the
// first write that no earlier run has died at, and then check looks at what is left.
func killAtEveryStatement(t *testing.T, url string, check func()) {
	seen := map[string]bool{}
	for {
		conn := &dyingConn{seen: seen}
		err := store.MigrateThrough(t.Context(), url, func(raw driver.Conn) driver.Connector {
			conn.Conn = raw
			return conn
		})
		if !conn.dead {
			must.Succeed(t, err)
			break
		}
		check()
	}
	if t.Logf("killed %d times", len(seen)); len(seen) < 15 {
		t.Error("too few statements were seen")
	}
}

var errKilled = errors.New("killed")

// dyingConn closes with no rollback and no unlocking, as a killed process's connection does.
type dyingConn struct {
	driver.Conn
	seen map[string]bool
	last string
	dead bool
}

func (c *dyingConn) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (c *dyingConn) Driver() driver.Driver                        { return nil }
func (c *dyingConn) Close() error                                 { return nil } // its pool does that

func (c *dyingConn) write(statement string, run func() error) error {
	if c.dead {
		return errKilled
	}
	if err := run(); err != nil || c.seen[statement] {
		c.last = statement
		return err
	}
	c.seen[statement], c.dead = true, true
	return errors.Join(errKilled, c.Conn.Close())
}

func (c *dyingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (result driver.Result, err error) {
	statement := query
	if strings.Contains(query, "duoselect_migration") {
		statement += fmt.Sprint(args) // each step's note is a statement of its own
	}
	err = c.write(statement, func() error {
		result, err = c.Conn.(driver.ExecerContext).ExecContext(ctx, query, args)
		return err
	})
	return result, err
}

func (c *dyingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if c.dead {
		return nil, errKilled
	}
	return c.Conn.(driver.QueryerContext).QueryContext(ctx, query, args)
}

func (c *dyingConn) Prepare(query string) (driver.Stmt, error) {
	if err := c.write(query, func() error { return nil }); err != nil {
		return nil, err
	}
	return c.Conn.Prepare(query)
}

func (c *dyingConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	if c.dead {
		return nil, errKilled
	}
	tx, err := c.Conn.(driver.ConnBeginTx).BeginTx(ctx, options)
	return dyingTx{tx, c}, err
}

type dyingTx struct {
	tx   driver.Tx
	conn *dyingConn
}

func (t dyingTx) Commit() error { return t.conn.write("COMMIT after "+t.conn.last, t.tx.Commit) }

func (t dyingTx) Rollback() error {
	if t.conn.dead {
		return nil
	}
	return t.tx.Rollback()
}
