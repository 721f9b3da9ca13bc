package runner

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/goccy/go-json"

	"github.com/duoselect/duoselect/loadgen/client"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

// officeTimeout allows for emptying or auditing a very large cohort.
const officeTimeout = 2 * time.Minute

// An office makes the calls that prepare and audit storms.
type office struct {
	target   *client.Target
	session  string
	patience time.Duration
}

// A refusalError is a reply other than 200.
type refusalError struct {
	status int
	api.Outcome
}

func (e *refusalError) Error() string {
	if e.Code == "" {
		return fmt.Sprintf("HTTP %d", e.status)
	}
	return fmt.Sprintf("HTTP %d %q: %q", e.status, e.Code, e.Message)
}

// wrongCode reports whether a sign-in failed. Only failed ones are rate-limited.
func (e *refusalError) wrongCode(route string) bool {
	return route == sessionsRoute && (e.Code == selection.Unauthorized || e.Code == selection.RateLimited)
}

func exchange[T any](conn *client.Conn, call client.Call) (T, error) {
	var answer T
	reply, err := conn.Do(&call)
	if err != nil {
		return answer, err
	}
	if reply.Status != http.StatusOK {
		refusal := &refusalError{status: reply.Status}
		_ = json.Unmarshal(reply.Body, &refusal.Outcome) // a proxy's error page leaves only the status
		return answer, refusal
	}
	if err := json.Unmarshal(reply.Body, &answer); err != nil {
		return answer, errors.New("the reply is not the JSON that duoselect sends")
	}
	return answer, nil
}

// insist repeats a call, on each server in turn, while the service is down or busy.
func insist[T any](ctx context.Context, o *office, call client.Call) (T, error) {
	conn := o.target.Conn(0, officeTimeout)
	defer conn.Close()
	call.Session = o.session
	for giveUp := time.Now().Add(o.patience); ; conn.FailOver() {
		answer, err := exchange[T](conn, call)
		refusal, refused := errors.AsType[*refusalError](err)
		hopeless := refused && refusal.status < http.StatusInternalServerError &&
			(refusal.status != http.StatusTooManyRequests || refusal.wrongCode(call.Route))
		if err == nil || hopeless || time.Now().After(giveUp) || !sleep(ctx, maxBackoff/2) {
			return answer, err
		}
	}
}

func (o *office) signIn(ctx context.Context, id, code string) error {
	session, err := insist[api.Session](ctx, o, signInCall(selection.RoleOffice, id, code))
	if refusal, refused := errors.AsType[*refusalError](err); refused && refusal.wrongCode(sessionsRoute) {
		return errors.New("the target refused the office's access code: the codes file is from another cohort, or the codes were reissued")
	}
	if err != nil {
		return fmt.Errorf("sign in as the office: %w", err)
	}
	o.session = session.Session
	return nil
}

// reset empties the seats, opens a round, and returns when the servers say it closes.
func (o *office) reset(ctx context.Context, mode selection.Mode, closes time.Time) (time.Time, error) {
	call := post("rehearsal/reset", api.Reset{Mode: mode, Opens: "now", Closes: closes.Format(time.RFC3339Nano)})
	round, err := insist[api.Round](ctx, o, call)
	if err == nil && round.Closes == nil {
		err = errors.New("the new round has no deadline")
	}
	if err != nil {
		return time.Time{}, fmt.Errorf("empty the rehearsal: %w", err)
	}
	return *round.Closes, nil
}

func (o *office) audit(ctx context.Context) (*history.Audit, error) {
	wire, err := insist[api.Audit](ctx, o, client.Call{Method: http.MethodGet, Route: "audit"})
	if err == nil && wire.Verdict == "" {
		err = errors.New("it has no verdict")
	}
	if err != nil {
		return nil, fmt.Errorf("read the audit: %w", err)
	}
	audit := &history.Audit{Records: make([]history.Record, len(wire.Records))}
	for i, r := range wire.Records {
		audit.Records[i] = history.Record{StudentID: string(r.Student), State: string(r.State), TeacherID: string(r.Teacher), Version: r.Version, Major: r.Major}
	}
	for _, t := range wire.Teachers {
		audit.Teachers = append(audit.Teachers, history.Teacher{ID: string(t.ID), Capacity: t.Capacity, Remain: t.Remain, Majors: t.Majors})
	}
	for _, f := range wire.Findings {
		audit.Findings = append(audit.Findings, history.Finding{Kind: f.Kind, Teachers: named(f.Teachers...), Students: named(f.Students...), Message: f.Message})
	}
	for _, r := range wire.Repairs {
		audit.Repairs = append(audit.Repairs, history.Finding{Kind: string(r.Action), Teachers: named(r.Teacher), Students: named(r.Student), Message: r.Detail})
	}
	return audit, nil
}

func named[ID ~string](ids ...ID) []string {
	var names []string
	for _, id := range ids {
		if id != "" {
			names = append(names, string(id))
		}
	}
	return names
}
