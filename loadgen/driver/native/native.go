// Package native drives duoselect itself, through its HTTP API.
package native

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

const requestTimeout = 10 * time.Second

// Codes are access codes by person.
type Codes map[selection.Actor]string

// A Driver storms one rehearsal.
type Driver struct {
	target  driver.Target
	codes   Codes
	timeout time.Duration
	sent    atomic.Int64

	officeSession string
	// ahead is the servers' clock offset, and closes the round's deadline, as of the last reset.
	ahead  clockOffset
	closes time.Time

	cohort *plan.Cohort
	index  plan.Index
	// Sessions outlast resets, so people sign in once unless a plan says otherwise.
	studentSessions, teacherSessions []string
}

// New returns a driver that retries the office's calls for as long as timeout.
func New(target driver.Target, codes Codes, timeout time.Duration) *Driver {
	return &Driver{target: target, codes: codes, timeout: timeout}
}

// SetCodes replaces the access codes, for a cohort that was made anew. Connect must follow.
func (d *Driver) SetCodes(codes Codes) { d.codes, d.officeSession = codes, "" }

// Connect checks that the target is a rehearsal, signs in as its office and learns who can take part.
func (d *Driver) Connect(ctx context.Context) (*plan.Cohort, error) {
	if _, err := d.readClocks(); err != nil {
		return nil, err
	}
	code, ok := d.codes[selection.Office]
	if !ok {
		return nil, selection.Refusef("the codes file has no office account, which empties and audits the rehearsal; give the whole file that `duoselect codes` wrote")
	}
	if err := d.signInOffice(ctx, code); err != nil {
		return nil, err
	}
	audit, err := d.Audit(ctx)
	if err != nil {
		return nil, err
	}
	cohort := d.peopleIn(audit)
	if len(cohort.Students) == 0 {
		return nil, selection.Refusef("the codes file has no code for any student of the target; give the whole file that `duoselect codes` wrote")
	}
	return cohort, nil
}

func (d *Driver) peopleIn(audit *history.Audit) *plan.Cohort {
	c := &plan.Cohort{}
	for _, t := range audit.Teachers {
		signsIn := d.codes[selection.Actor{Role: selection.RoleTeacher, ID: t.ID}] != ""
		c.Teachers = append(c.Teachers, plan.TeacherInfo{ID: t.ID, Capacity: t.Capacity, Majors: t.Majors, SignsIn: signsIn})
		if len(t.Majors) > 0 && c.Majors == nil {
			c.Majors = map[string]string{}
		}
	}
	for _, record := range audit.Records {
		if d.codes[selection.Actor{Role: selection.RoleStudent, ID: record.StudentID}] != "" {
			c.Students = append(c.Students, record.StudentID)
		}
		if c.Majors != nil {
			c.Majors[record.StudentID] = record.Major
		}
	}
	c.Sort()
	return c
}

// Use implements driver.Driver.
func (d *Driver) Use(c *plan.Cohort) {
	d.cohort, d.index = c, c.Index()
	d.studentSessions, d.teacherSessions = make([]string, len(c.Students)), make([]string, len(c.Teachers))
}

// SignedIn implements driver.Driver.
func (d *Driver) SignedIn(p driver.Person) bool { return *d.session(p) != "" }

// Sent implements driver.Driver.
func (d *Driver) Sent() int64 { return d.sent.Load() }

func (d *Driver) session(p driver.Person) *string {
	if p.Student == plan.Nobody {
		return &d.teacherSessions[p.Teacher]
	}
	return &d.studentSessions[p.Student]
}

func (d *Driver) actor(p driver.Person) selection.Actor {
	if p.Student == plan.Nobody {
		return selection.Actor{Role: selection.RoleTeacher, ID: d.cohort.TeacherID(p.Teacher)}
	}
	return selection.Actor{Role: selection.RoleStudent, ID: d.cohort.StudentID(p.Student)}
}
