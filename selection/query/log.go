package query

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// LogPage is how many steps a page of the log has.
const LogPage = 100

// Log is some of the office's steps, newest first.
type Log struct {
	Zone  string     `json:"zone"` // of the steps' times
	Older bool       `json:"older"`
	Steps []LogEntry `json:"-"`
}

// LogEntry is one step of the office, or one of a repair that someone ran.
type LogEntry struct {
	Event
	// By is a staff ID, or "os:" and the operating system's user. 0.1.0 recorded nobody.
	By  string         `json:"by"`
	Who selection.Text `json:"-"`
	// Students counts those whom a step on many students moved.
	Students int `json:"students,omitempty"`
}

// Log reads a page of size steps; page 1 has the latest.
func (r *Reader) Log(ctx context.Context, page, size int) (log Log, err error) {
	const lastPage = 1 << 20 // keeps the offset from overflowing
	_, err = r.view(ctx, func(snap *store.Snapshot) error {
		entries, err := snap.LogEntries((min(page, lastPage)-1)*size, size+1)
		if err != nil {
			return err
		}
		n, err := newNarrator(snap, r.now(), false)
		if err != nil {
			return err
		}
		log.Zone, log.Older = n.clock.Local(n.clock.Now).Location().String(), len(entries) > size
		log.Steps, err = n.logEntries(snap, entries[:min(len(entries), size)])
		return err
	})
	return log, err
}

func (n *narrator) logEntries(snap *store.Snapshot, entries []selection.Entry) ([]LogEntry, error) {
	events, err := n.narrate(snap, entries)
	if err != nil {
		return nil, err
	}
	members, err := snap.Staff()
	if err != nil {
		return nil, err
	}
	staff := Keyed(members, func(m selection.StaffMember) string { return m.ID })
	var swept []selection.Action
	for _, e := range entries {
		if e.Action.Sweep() != "" {
			swept = append(swept, e.Action.Sweep())
		}
	}
	sizes, err := snap.SweepSizes(swept)
	steps := make([]LogEntry, len(entries))
	for i, e := range entries {
		step := LogEntry{Event: events[i], By: e.Actor.ID, Who: whoActed(e.Actor, staff)}
		if e.Action == selection.LegacyNote {
			step.What = e.Remark()
		}
		if step.Students = sizes[store.Sweep{Action: e.Action.Sweep(), At: e.At}]; step.Students > 0 {
			step.What = selection.Textf("%s %s ## two sentences", step.What, selection.Textf("Students affected: %d.", step.Students))
		}
		step.At = step.At.Truncate(time.Second)
		steps[i] = step
	}
	return steps, err
}

func whoActed(actor selection.Actor, staff map[string]selection.StaffMember) selection.Text {
	if name, ok := actor.SystemUserName(); ok {
		return selection.Textf("system user %s", name)
	}
	if actor == selection.TopicOwner {
		return selection.Textf("the topic's teacher")
	}
	if actor.ID == "" {
		return selection.Textf("not recorded")
	}
	return selection.Verbatim(Person{ID: actor.ID, Name: staff[actor.ID].Name}.Label())
}
