package store

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"github.com/duoselect/duoselect/selection"
)

// topology is the server's variables that say how it replicates. Any account may read them.
type topology map[string]string

// A server lacks the variables of a plugin that it has not loaded, so they cannot be selected by name.
const topologyQuery = `SHOW VARIABLES WHERE Variable_name IN ('read_only', 'wsrep_on', 'auto_increment_increment',
	'group_replication_group_name', 'group_replication_single_primary_mode', 'group_replication_consistency')`

var errMultiPrimary = selection.Refusef(
	"multi-primary Group Replication is not supported: each member has locks of its own, so a seat could be taken after a round has closed. Run SELECT group_replication_switch_to_single_primary_mode()")

func readTopology(ctx context.Context, conn driver.Conn) (topology, error) {
	t := topology{}
	return t, eachTextRow(ctx, conn, topologyQuery, func(row []string) { t[row[0]] = row[1] })
}

func (t topology) inGroup() bool { return t["group_replication_group_name"] != "" }

// mayReadBehind reports whether a new primary would serve this session before it has applied the old one's last commits.
func (t topology) mayReadBehind() bool {
	return t.inGroup() && t["group_replication_consistency"] == "EVENTUAL"
}

func (t topology) checkOneWriter() error {
	switch {
	case t.inGroup() && t["group_replication_single_primary_mode"] == "OFF":
		return errMultiPrimary
	// A Galera node cannot tell where others write. But a cluster spaces its nodes' serial numbers unless it is told that only one does.
	case t["wsrep_on"] == "ON" && t["auto_increment_increment"] != "1":
		return selection.Refusef(
			"Galera with several writers is not supported: each node has locks of its own, so a seat could be taken after a round has closed. Send every server and command to one node, and then set wsrep_auto_increment_control = OFF and auto_increment_increment = 1")
	}
	return nil
}

// ReadsSecondary reports whether the database is a read-only MySQL, as a group's
// secondary or a replica is. Its rows may then be behind the primary's.
func (s *Store) ReadsSecondary(ctx context.Context) (bool, error) {
	if !s.mysql {
		return false, nil
	}
	t := topology{}
	err := s.reader(ctx).each(topologyQuery, nil, func(rows *sql.Rows) error {
		var name, value string
		err := rows.Scan(&name, &value)
		t[name] = value
		return err
	})
	return t["read_only"] != "OFF", err
}
