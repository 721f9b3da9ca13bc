package native

import (
	"crypto/tls"
	"errors"
	"net/http"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

const clockProbes = 3

// A clockOffset bounds how far the servers' clocks are ahead of this machine's.
type clockOffset struct{ least, most time.Duration }

// readClocks asks every server for the round, which also shows that each is
// alive and serves a rehearsal. It sends nothing that could change a cohort.
func (d *Driver) readClocks() (clockOffset, error) {
	var all clockOffset
	for server := range d.target {
		one, err := d.readClock(server)
		if err != nil {
			return all, err
		}
		if server == 0 {
			all = one
		}
		all = clockOffset{min(all.least, one.least), max(all.most, one.most)}
	}
	return all, nil
}

func (d *Driver) readClock(server int) (clockOffset, error) {
	conn := d.httpConn(server, requestTimeout)
	defer conn.Close()
	var best clockOffset
	for i := range clockProbes {
		sent := time.Now()
		round, err := exchange[api.Round](conn, request{method: http.MethodGet, route: "round"})
		this := clockOffset{time.Until(round.Now), round.Now.Sub(sent)}
		if err = requireRehearsal(d.target[server], round, err); err != nil {
			return best, err
		}
		if i == 0 || this.most-this.least < best.most-best.least {
			best = this
		}
	}
	return best, nil
}

func requireRehearsal(server driver.Server, round api.Round, err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		return selection.Refusef("%s is not trusted: %w; give its authority's certificate with --ca-cert", server, err)
	case err != nil:
		return selection.Refusef("%s does not answer as a duoselect server: %w; check the URL, and that select-serve is running", server, err)
	case round.Now.IsZero():
		return selection.Refusef("%s does not answer as a duoselect server; check the URL", server)
	case !round.Rehearsal:
		return selection.Refusef("%s serves a live cohort, which is never stormed; serve one made by `seed` or `seed import --rehearsal`", server)
	}
	return nil
}
