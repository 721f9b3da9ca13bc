// Package native drives duoselect itself, through its HTTP API.
package native

import (
	"cmp"
	"context"
	"slices"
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
	// round names the one that this driver last opened.
	round string
	lists *lists

	cohort *plan.Cohort
	index  plan.Index
	// Sessions outlast resets, so people sign in once unless a plan says otherwise.
	studentSessions, teacherSessions []string
}

// New returns a driver that retries the office's calls for as long as timeout.
func New(target driver.Target, codes Codes, timeout time.Duration) *Driver {
	return &Driver{target: target, codes: codes, timeout: timeout, lists: newLists()}
}

// SetCodes replaces the access codes, for a cohort that was made anew. Connect must follow.
func (d *Driver) SetCodes(codes Codes) { d.codes, d.officeSession, d.round = codes, "", "" }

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
	c := &plan.Cohort{Types: map[string]string{}}
	for _, t := range audit.Teachers {
		info := plan.TeacherInfo{ID: t.ID, Capacity: t.Capacity, Majors: t.Majors}
		info.SignsIn = d.codes[selection.Actor{Role: selection.RoleTeacher, ID: t.ID}] != ""
		for _, quota := range t.Quotas {
			info.Quotas = append(info.Quotas, plan.Quota{Type: quota.Type, Capacity: quota.Capacity})
		}
		c.Teachers = append(c.Teachers, info)
	}
	if slices.ContainsFunc(audit.Teachers, func(t history.Teacher) bool { return len(t.Majors) > 0 }) ||
		slices.ContainsFunc(audit.Topics, func(t history.Topic) bool { return len(t.Majors) > 0 }) {
		c.Majors = map[string]string{}
	}
	for _, record := range audit.Records {
		if d.codes[selection.Actor{Role: selection.RoleStudent, ID: record.StudentID}] != "" {
			c.Students = append(c.Students, record.StudentID)
		}
		if c.Majors != nil {
			c.Majors[record.StudentID] = record.Major
		}
		if record.Type != "" {
			c.Types[record.StudentID] = record.Type
		}
	}
	c.Sort()
	addTopics(c, audit.Topics)
	return c
}

func addTopics(c *plan.Cohort, topics []history.Topic) {
	index := c.Index()
	for _, topic := range topics {
		if t := index.Teacher(topic.TeacherID); t != plan.Nobody {
			c.Topics = append(c.Topics, plan.TopicInfo{ID: topic.ID, Teacher: t, Capacity: topic.Capacity, Majors: topic.Majors, Types: topic.Types})
		}
	}
	slices.SortFunc(c.Topics, func(a, b plan.TopicInfo) int { return cmp.Compare(a.ID, b.ID) })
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
