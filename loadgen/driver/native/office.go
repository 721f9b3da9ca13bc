package native

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/goccy/go-json"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

const (
	// officeTimeout allows for emptying or auditing a very large cohort.
	officeTimeout = 2 * time.Minute
	retryPause    = 500 * time.Millisecond
	// openedAgo lets a server whose clock falls behind still find the round open.
	openedAgo = time.Hour
	// openEnded is the window of a round that should outlast its storm.
	openEnded = 24 * time.Hour
)

// A statusError is a response other than 200.
type statusError struct {
	status int
	api.Outcome
}

func (e *statusError) Error() string {
	if e.Code == "" {
		return fmt.Sprintf("HTTP %d", e.status)
	}
	return fmt.Sprintf("HTTP %d %q: %q", e.status, e.Code, e.Message)
}

// wrongCode reports whether a sign-in failed. Only failed ones are rate-limited.
func (e *statusError) wrongCode(route string) bool {
	return route == sessionsRoute && (e.Code == selection.Unauthorized || e.Code == selection.RateLimited)
}

func exchange[T any](conn *httpConn, r request) (T, error) {
	var answer T
	response, err := conn.roundTrip(&r)
	if err != nil {
		return answer, err
	}
	defer response.release()
	if response.StatusCode() != http.StatusOK {
		refusal := &statusError{status: response.StatusCode()}
		_ = json.Unmarshal(response.Body(), &refusal.Outcome) // a proxy's error page leaves only the status
		return answer, refusal
	}
	if err := json.Unmarshal(response.Body(), &answer); err != nil {
		return answer, selection.Refusef("the reply is not the JSON that duoselect sends")
	}
	return answer, nil
}

// asOffice makes a request in the office's session. It retries on each server in turn while the service is down or busy.
func asOffice[T any](ctx context.Context, d *Driver, r request) (T, error) {
	conn := d.httpConn(0, officeTimeout)
	defer conn.Close()
	r.session = d.officeSession
	for giveUp := time.Now().Add(d.timeout); ; conn.failOver() {
		answer, err := exchange[T](conn, r)
		refusal, refused := errors.AsType[*statusError](err)
		permanent := refused && refusal.status < http.StatusInternalServerError &&
			(refusal.status != http.StatusTooManyRequests || refusal.wrongCode(r.route))
		if err == nil || permanent || time.Now().After(giveUp) || !driver.Sleep(ctx, retryPause) {
			return answer, err
		}
	}
}

func (d *Driver) signInOffice(ctx context.Context, code string) error {
	session, err := asOffice[api.Session](ctx, d, signInRequest(selection.Office, code))
	if refusal, refused := errors.AsType[*statusError](err); refused && refusal.wrongCode(sessionsRoute) {
		return selection.Refusef("the target refused the office's access code: the codes file is from another cohort, or the codes were reissued")
	}
	if err != nil {
		return selection.Refusef("sign in as the office: %w", err)
	}
	d.officeSession = session.Session
	return nil
}

// Reset opens a round with no near deadline, so that emptying and auditing a
// large cohort do not use up the plan's window.
func (d *Driver) Reset(ctx context.Context, p *plan.Plan) (_ *history.Audit, err error) {
	if d.ahead, err = d.readClocks(); err != nil {
		return nil, err
	}
	// Between two storms, a reset in answer to another's would only spoil theirs too.
	if err := d.requireOwnRound(ctx); err != nil {
		return nil, err
	}
	d.lists = newLists()
	if err := d.newRound(ctx, p, openEnded); err != nil {
		return nil, err
	}
	return d.Audit(ctx)
}

// Open sets the plan's deadline, if it has one, by a second reset.
func (d *Driver) Open(ctx context.Context, p *plan.Plan) (driver.Deadline, error) {
	if err := d.requireOwnRound(ctx); err != nil {
		return driver.Deadline{}, err
	}
	if p.Window > 0 {
		if err := d.newRound(ctx, p, p.Window); err != nil {
			return driver.Deadline{}, err
		}
	}
	// Clocks round, and run apart by up to 200 parts in a million.
	slack := time.Millisecond + time.Until(d.closes)/5000
	return driver.Deadline{Earliest: d.closes.Add(-d.ahead.most - slack), Latest: d.closes.Add(slack - d.ahead.least)}, nil
}

// newRound empties the seats, and opens a round that closes after window.
func (d *Driver) newRound(ctx context.Context, p *plan.Plan, window time.Duration) error {
	closes := time.Now().Add(d.ahead.most + window).Truncate(time.Millisecond)
	reset := api.Reset{Mode: selection.Rush, Opens: time.Now().Add(d.ahead.least - openedAgo).Format(time.RFC3339), Closes: closes.Format(time.RFC3339Nano)}
	if p.Ranked {
		reset.Mode = selection.Ranked
	} else if p.Apply {
		reset.Mode = selection.Apply
	}
	if p.ByTopic {
		reset.By = "topic"
	}
	round, err := asOffice[api.Round](ctx, d, post("rehearsal/reset", reset))
	if err == nil && round.Closes == nil {
		err = selection.Refusef("the new round has no deadline")
	}
	if err != nil {
		return selection.Refusef("empty the rehearsal: %w", err)
	}
	// The reply is the latest round, which may already be another's.
	if !round.Closes.Equal(closes) {
		return selection.Refusef(history.ResetByAnother)
	}
	d.round, d.closes = round.Name, closes
	return nil
}
