package query

import (
	"context"
	"iter"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// HistoryPage is how many events a page of history has, and about how many entries are read at once.
const HistoryPage = 200

// An eventReader gives a history its events.
type eventReader func(*History, *store.Snapshot, *narrator) error

// onPage reads one page; page 1 has the latest events.
//
// Pages are numbered, and count only what the reader may see. A journal ID as a cursor, or a page
// left short by what was kept back, would tell a student how much has been decided in secret.
func onPage(number int) eventReader {
	return func(h *History, snap *store.Snapshot, n *narrator) error {
		var page []selection.Entry
		shown := 0
		for before, more := store.EndOfJournal, true; more && !h.Older; {
			entries, err := snap.EntriesBefore(h.actor(), before, HistoryPage+1)
			if err != nil {
				return err
			}
			more = len(entries) > HistoryPage
			for _, e := range entries {
				if before = e.ID; n.own && !e.ShownToStudent(n.rounds[e.Round]) {
					continue
				}
				if on := shown/HistoryPage + 1; on == number {
					page = append(page, e)
				} else if on > number {
					h.Older = true
				}
				shown++
			}
		}
		slices.Reverse(page)
		return h.tell(snap, n, page)
	}
}

// tell makes events of consecutive entries, oldest first.
func (h *History) tell(snap *store.Snapshot, n *narrator, entries []selection.Entry) (err error) {
	// A placement is told with its rank on a list, which may have been filed before these entries.
	if h.Role == selection.RoleStudent && slices.ContainsFunc(entries, func(e selection.Entry) bool { return e.Action == selection.Place }) {
		if n.list, err = snap.ListBefore(selection.StudentID(h.ID), entries[0].ID); err != nil {
			return err
		}
	}
	h.Events, err = n.narrate(snap, entries)
	return err
}

// WholeHistory is History with every event, oldest first, in a sequence that can be read once.
// It reads a page at a time, each in a transaction of its own, so that a slow reader holds
// neither memory nor a snapshot.
func (r *Reader) WholeHistory(ctx context.Context, role selection.Role, id string) (History, iter.Seq2[Event, error], error) {
	var last int64
	readOn := func(h *History, snap *store.Snapshot, n *narrator) error {
		entries, err := snap.EntriesAfter(h.actor(), last, HistoryPage)
		if err != nil {
			return err
		}
		if len(entries) > 0 {
			last = entries[len(entries)-1].ID
		}
		return h.tell(snap, n, entries)
	}
	part, err := r.history(ctx, role, id, false, readOn)
	head := part
	head.Events = nil
	return head, func(yield func(Event, error) bool) {
		for {
			for _, event := range part.Events {
				if !yield(event, nil) {
					return
				}
			}
			if len(part.Events) < HistoryPage {
				return
			}
			if err := r.store.View(ctx, func(snap *store.Snapshot) error {
				n, err := newNarrator(snap, r.now(), false)
				if err != nil {
					return err
				}
				return readOn(&part, snap, n)
			}); err != nil {
				yield(Event{}, err)
				return
			}
		}
	}, err
}

func (h *History) actor() selection.Actor { return selection.Actor{Role: h.Role, ID: h.ID} }
