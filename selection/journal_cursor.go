package selection

import (
	"slices"
	"time"
)

// gapLifetime is far longer than the database lets any transaction stay open.
const gapLifetime = time.Hour

// JournalCursor says how much of the journal a follower has read. On MySQL a row can
// commit after one with a higher ID, so it also keeps the IDs that it found missing.
type JournalCursor struct {
	Last int64        `json:"last"`
	Gaps []JournalGap `json:"gaps,omitempty"`
}

// JournalGap is a run of IDs whose transactions are undone or still open.
type JournalGap struct {
	First  int64     `json:"first"`
	Last   int64     `json:"last"`
	Missed time.Time `json:"missed"`
}

// After is the cursor once a read that began at now has found ids, in rising
// order: all that are in its gaps, and some or all of those past Last.
func (c JournalCursor) After(ids []int64, now time.Time) JournalCursor {
	next := JournalCursor{Last: c.Last}
	gaps := slices.Clip(c.Gaps)
	if len(ids) > 0 && ids[len(ids)-1] > c.Last {
		next.Last = ids[len(ids)-1]
		gaps = append(gaps, JournalGap{c.Last + 1, next.Last, now})
	}
	for _, gap := range gaps {
		keep := func(last int64) {
			if gap.First <= last && now.Sub(gap.Missed) < gapLifetime {
				next.Gaps = append(next.Gaps, JournalGap{gap.First, last, gap.Missed})
			}
		}
		for ; len(ids) > 0 && ids[0] <= gap.Last; ids = ids[1:] {
			keep(ids[0] - 1)
			gap.First = ids[0] + 1
		}
		keep(gap.Last)
	}
	return next
}
