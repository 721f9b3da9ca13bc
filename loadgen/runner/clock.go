package runner

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/duoselect/duoselect/loadgen/client"
	"github.com/duoselect/duoselect/selection/api"
)

const clockProbes = 3

// A clock bounds how far the servers' clocks are ahead of this machine's.
type clock struct{ least, most time.Duration }

// readClock asks every server for the round, which also shows that each is
// alive and serves a rehearsal. It sends nothing that could change a cohort.
func (o *office) readClock() (clock, error) {
	var all clock
	for server := range o.target.Servers() {
		one, err := o.probe(server)
		if err != nil {
			return all, err
		}
		if server == 0 {
			all = one
		}
		all = clock{min(all.least, one.least), max(all.most, one.most)}
	}
	return all, nil
}

func (o *office) probe(server int) (clock, error) {
	conn := o.target.Conn(server, requestTimeout)
	defer conn.Close()
	var best clock
	for i := range clockProbes {
		sent := time.Now()
		round, err := exchange[api.Round](conn, client.Call{Method: http.MethodGet, Route: "round"})
		this := clock{time.Until(round.Now), round.Now.Sub(sent)}
		if err = judgeProbe(round, err); err != nil {
			return best, fmt.Errorf("%s %w", o.target.URL(server), err)
		}
		if i == 0 || this.most-this.least < best.most-best.least {
			best = this
		}
	}
	return best, nil
}

func judgeProbe(round api.Round, err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		return fmt.Errorf("is not trusted: %w; give its authority's certificate with --ca-cert", err)
	case err != nil:
		return fmt.Errorf("does not answer as a duoselect server: %w; check the URL, and that select-serve is running", err)
	case round.Now.IsZero():
		return errors.New("does not answer as a duoselect server; check the URL")
	case !round.Rehearsal:
		return errors.New("serves a live cohort, which is never stormed; serve one made by `seed` or `seed import --rehearsal`")
	}
	return nil
}
