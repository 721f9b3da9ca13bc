package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

const (
	errUnknownVariable = 1193
	errUnknownTable    = 1146
)

// memberPool asks one member about its group. It refuses what the pools that write refuse.
var memberPool = mysqlPool{1, 2 * time.Second, "lock_wait_timeout = 1", false, true}

// opinion is what one host last said of its group. The zero value is that of a host not yet heard.
type opinion struct {
	heard   bool
	err     error
	id      string // the host's own server_uuid
	state   string // its own, such as ONLINE or RECOVERING
	primary string // the server_uuid of the member that it takes for the primary
	// members is the size of the group as the host sees it, of which it reaches reached.
	members, reached int
	readOnly         bool
}

const membersQuery = `SELECT @@server_uuid, IF(@@read_only, 'ON', 'OFF'), member_id, member_state, member_role
	FROM performance_schema.replication_group_members`

func askMember(ctx context.Context, conn driver.Conn) opinion {
	o := opinion{heard: true, state: "OFFLINE"}
	primaries := 0
	o.err = eachTextRow(ctx, conn, membersQuery, func(row []string) {
		o.id, o.readOnly = row[0], row[1] == "ON"
		id, state, role := row[2], row[3], row[4]
		if o.members++; state != "UNREACHABLE" {
			o.reached++
		}
		if id == o.id {
			o.state = state
		}
		if role == "PRIMARY" {
			o.primary, primaries = id, primaries+1
		}
	})
	switch {
	case primaries > 1:
		o.err = errMultiPrimary
	case mysqlNumberIn(errTableDenied)(o.err):
		o.err = selection.Refusef("to find a group's primary, the account needs GRANT SELECT ON performance_schema.replication_group_members")
	case mysqlNumberIn(errUnknownVariable, errUnknownTable)(o.err):
		o.err = nil // MariaDB, which is in no group
	}
	return o
}

func askThrough(ctx context.Context, pool *sql.DB) (o opinion) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return opinion{heard: true, err: err}
	}
	defer conn.Close()
	_ = conn.Raw(func(raw any) error { // the error is in o
		o = askMember(ctx, raw.(driver.Conn))
		return o.err
	})
	return o
}

// counts reports whether the host is in a majority of its group.
func (o opinion) counts() bool { return o.err == nil && o.state == "ONLINE" && 2*o.reached > o.members }

// leads reports whether the host believes that it takes the group's writes.
func (o opinion) leads() bool { return o.counts() && o.primary == o.id && !o.readOnly }

func (o opinion) describe() selection.Text {
	switch {
	case o.err != nil:
		return selection.Textf("no answer (%s)", o.err)
	case o.state == "OFFLINE":
		return selection.Textf("in no running group")
	case o.state != "ONLINE":
		return selection.Verbatim(strings.ToLower(o.state))
	case !o.counts():
		return selection.Textf("cut off from the majority")
	}
	return selection.Textf("read-only ## a member of a group")
}

const nobody = -1

// elect returns the host to write to, given the one in use, or nobody. A primary that wakes
// from a freeze still believes that it leads, so it is outvoted by the members that know better.
// One that is only silent is kept until another leads: it may just be slow, and can commit nothing without its group.
// confirmed says that a majority of its group names the host.
func elect(opinions []opinion, inUse int) (chosen int, confirmed bool) {
	chosen = nobody
	if inUse != nobody && (opinions[inUse].leads() || opinions[inUse].isSilent()) {
		chosen = inUse
	}
	for i, candidate := range opinions {
		if !candidate.leads() {
			continue
		}
		switch votes, against := votesOn(candidate.id, opinions); {
		case 2*votes > candidate.members:
			return i, true
		case against == 0:
			chosen = i
		}
	}
	return chosen, false
}

func votesOn(id string, opinions []opinion) (votes, against int) {
	for _, voter := range opinions {
		if voter.counts() && voter.primary == id {
			votes++
		} else if voter.counts() {
			against++
		}
	}
	return votes, against
}

func (o opinion) isSilent() bool { return o.err != nil && refusalIn(o.err) == nil }
