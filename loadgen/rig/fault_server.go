package rig

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/auth"
)

const (
	// silenceFor outlasts a person's lease, and the silence after which MySQL ends a transaction.
	silenceFor = 6 * time.Second
	// skewBy makes one server's new tokens too old for another.
	skewBy    = 2 * auth.TokenLifetime
	skewFor   = 2 * time.Second
	skewJumps = 4
)

// nextVictim takes the servers in turn, so that over several storms each one is struck.
func (r *Rig) nextVictim() (*server, history.Injection) {
	n := r.victims % len(r.servers)
	r.victims++
	return r.servers[n], history.Injection{Server: new(uint8(n))}
}

func (r *Rig) pauseServer(_ context.Context, strike runner.Strike) error {
	victim, injection := r.nextVictim()
	if err := victim.process.Pause(); err != nil {
		return err
	}
	strike.Hold(silenceFor, injection)
	return victim.process.Resume()
}

// skewClock sets one server's clock behind and ahead in turn.
func (r *Rig) skewClock(ctx context.Context, strike runner.Strike) error {
	victim, injection := r.nextVictim()
	injection.Skew = skewBy
	for range skewJumps {
		injection.Skew = -injection.Skew
		undo, err := victim.process.SkewClock(injection.Skew)
		if err != nil {
			return err
		}
		strike.HoldWhile(func() bool {
			time.Sleep(skewFor / skewJumps)
			err = victim.expectSkew(ctx, injection.Skew)
			return err == nil
		}, injection)
		if err := errors.Join(err, undo()); err != nil {
			return err
		}
	}
	return victim.expectSkew(ctx, 0)
}

// expectSkew asks the server for the time.
func (s *server) expectSkew(ctx context.Context, want time.Duration) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.address+api.Prefix+"round", nil)
	if err != nil {
		return err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var round api.Round
	if err := json.NewDecoder(response.Body).Decode(&round); err != nil {
		return err
	}
	if off := time.Until(round.Now); off.Round(time.Minute) != want {
		return selection.Refusef("the server's clock is off by %s, not %s", off.Round(time.Second), want)
	}
	return nil
}
