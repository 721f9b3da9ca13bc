// Package foreign drives another selection system, as its profile describes it.
package foreign

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/time/rate"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/profile"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

// After requests with no clear answer, the tables are read until they stay the same for quietPeriod.
const (
	quietPeriod = 500 * time.Millisecond
	maxRereads  = 20
)

// Options are what a driver needs besides its profile.
type Options struct {
	Target driver.Target
	// Timeout bounds one request, and the polling of one step.
	Timeout time.Duration
	// Confirm is asked before the system is first emptied.
	Confirm func(context.Context, selection.Text) error
	// Log gets the output of the profile's reset command.
	Log io.Writer
}

// A Driver storms one system.
type Driver struct {
	Options
	profile    *profile.Profile
	transports []*http.Transport
	dials      *rate.Limiter
	// students and teachers hold the values of placeholders, by ID.
	students, teachers map[string]profile.Row
	// sessionCaptures are the names that sign-in captures.
	sessionCaptures map[string]bool

	sent atomic.Int64
	// unclear is set once the system may still be at work on a request.
	unclear atomic.Bool
	// emptied is the state that Connect left, until the first storm uses it.
	emptied *profile.Tables

	cohort   *plan.Cohort
	sessions []*session
}

// New reads the profile's students. It sends nothing yet.
func New(p *profile.Profile, options Options) (*Driver, error) {
	students, err := p.Students()
	if err != nil {
		return nil, err
	}
	d := &Driver{Options: options, profile: p, dials: rate.NewLimiter(dialsPerSecond, 1), students: map[string]profile.Row{}, sessionCaptures: map[string]bool{}}
	for _, student := range students {
		d.students[student.ID()] = student
	}
	for _, step := range p.SignIn {
		for _, capture := range step.Captures {
			d.sessionCaptures[capture.Name] = true
		}
	}
	for _, server := range d.Target {
		d.transports = append(d.transports, newTransport(server))
	}
	return d, nil
}

// Connect asks for consent and empties the system, since only then are the capacities known for certain.
func (d *Driver) Connect(ctx context.Context) (*plan.Cohort, error) {
	tables, err := d.inspect(ctx)
	if err != nil {
		return nil, err
	}
	if d.emptied, err = d.confirmAndReset(ctx, tables); err != nil {
		return nil, err
	}
	return d.cohortOf(d.emptied), nil
}

// inspect finds what is wrong before anything is changed.
func (d *Driver) inspect(ctx context.Context) (*profile.Tables, error) {
	if err := d.profile.RefuseLiveCohort(ctx); err != nil {
		return nil, err
	}
	for server := range d.Target {
		if err := d.refuseLiveServer(ctx, server); err != nil {
			return nil, err
		}
	}
	tables, err := d.profile.Read(ctx)
	if err != nil {
		return nil, err
	}
	return tables, d.profile.CheckTeachers(tables)
}

// refuseLiveServer asks as duoselect would be asked, which also shows that the server answers.
func (d *Driver) refuseLiveServer(ctx context.Context, server int) error {
	c := d.conn(server)
	defer c.Close()
	response, err := c.fetch(ctx, newSession(), &request{method: http.MethodGet, target: d.Target[server].Path + api.Prefix + "round"})
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return selection.Refusef("%s is not trusted: %w; give its authority's certificate with --ca-cert", d.Target[server], err)
	} else if err != nil {
		return selection.Errorf("%s does not answer: %w; check --target, and that the system is running", d.Target[server], err)
	}
	if round := gjson.Parse(response.Body); response.Status == http.StatusOK && round.Get("now").Exists() && round.Get("rehearsal").Type == gjson.False {
		return selection.Errorf("%s serves a live cohort of duoselect, which is never stormed", d.Target[server])
	}
	return nil
}

func (d *Driver) confirmAndReset(ctx context.Context, now *profile.Tables) (*profile.Tables, error) {
	var hosts []string
	for _, server := range d.Target {
		hosts = append(hosts, server.String())
	}
	question := selection.Textf("This empties the system at %s: the profile's reset deletes the selections in %s (now %d). Go on?", strings.Join(hosts, ", "), now.Database, len(now.Seats))
	if d.profile.HasResetCommand() {
		question = selection.Textf("The profile's reset_command will be run. %s", question)
	}
	if err := d.Confirm(ctx, question); err != nil {
		return nil, err
	}
	return d.profile.Reset(ctx, d.Log)
}

func (d *Driver) cohortOf(tables *profile.Tables) *plan.Cohort {
	p := d.profile
	c := &plan.Cohort{Foreign: &plan.Foreign{
		SeatsPerStudent: p.SeatsPerStudent, Settle: p.Settle, Withdraws: len(p.Withdraw) > 0,
		WithdrawNamesTeacher: slices.ContainsFunc(p.Withdraw, func(s profile.Step) bool { return s.NamesTeacher }),
	}}
	for id := range d.students {
		c.Students = append(c.Students, id)
	}
	for _, t := range tables.Teachers {
		c.Teachers = append(c.Teachers, plan.TeacherInfo{ID: t.ID(), Capacity: t.Capacity})
	}
	c.Sort()
	return c
}

// Use implements driver.Driver.
func (d *Driver) Use(c *plan.Cohort) { d.cohort, d.sessions = c, make([]*session, len(c.Students)) }

// Reset also signs everyone out, since it may have deleted their sessions.
func (d *Driver) Reset(ctx context.Context, _ *plan.Plan) (_ *history.Audit, err error) {
	tables := d.emptied
	if d.emptied = nil; tables == nil {
		if tables, err = d.profile.Reset(ctx, d.Log); err != nil {
			return nil, err
		}
	}
	d.Use(d.cohort)
	return auditOf(tables), d.useTeachers(tables)
}

func (d *Driver) useTeachers(tables *profile.Tables) error {
	d.teachers = map[string]profile.Row{}
	for _, t := range tables.Teachers {
		d.teachers[t.ID()] = t.Row
	}
	for _, t := range d.cohort.Teachers {
		if d.teachers[t.ID] == nil {
			return d.profile.TeachersQuery.Errorf("teacher %q is gone after the reset, which must keep the teachers' IDs", t.ID)
		}
	}
	return d.profile.CheckTeachers(tables)
}

// Open has nothing to do: the system's round is always open.
func (d *Driver) Open(context.Context, *plan.Plan) (driver.Deadline, error) {
	return driver.Deadline{}, nil
}

// Audit reads the tables once the system has had time to write.
func (d *Driver) Audit(ctx context.Context) (*history.Audit, error) {
	driver.Sleep(ctx, d.profile.Settle)
	audit, err := d.read(ctx)
	if !d.unclear.Swap(false) {
		return audit, err
	}
	// A request that is half done would look like a wrong counter.
	for range maxRereads {
		if err != nil || !driver.Sleep(ctx, quietPeriod) {
			return audit, err
		}
		earlier := audit
		if audit, err = d.read(ctx); reflect.DeepEqual(audit, earlier) {
			return audit, nil
		}
	}
	return nil, selection.Errorf("the tables were still changing %s after the storm; raise settle, or lower --clients", maxRereads*quietPeriod)
}

func (d *Driver) read(ctx context.Context) (*history.Audit, error) {
	tables, err := d.profile.Read(ctx)
	if err != nil {
		return nil, err
	}
	return auditOf(tables), nil
}

func auditOf(tables *profile.Tables) *history.Audit {
	audit := &history.Audit{}
	for _, t := range tables.Teachers {
		audit.Teachers = append(audit.Teachers, history.Teacher{ID: t.ID(), Capacity: t.Capacity, Remain: t.Remain})
	}
	for _, seat := range tables.Seats {
		audit.Records = append(audit.Records, history.Record{StudentID: seat.StudentID, TeacherID: seat.TeacherID, State: history.Selected.String()})
	}
	return audit
}

// SignedIn implements driver.Driver.
func (d *Driver) SignedIn(p driver.Person) bool {
	return p.Student != plan.Nobody && d.sessions[p.Student] != nil
}

// Sent implements driver.Driver.
func (d *Driver) Sent() int64 { return d.sent.Load() }
