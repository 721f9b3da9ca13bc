package cli

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/duoselect/duoselect/selection/notify"
)

// mostSpareHeap is the garbage past which fewer collections gain a rush nothing.
const mostSpareHeap = 256 << 20

// gcPercent trades some memory for fewer collections, since a cohort keeps little and
// allocates often. With many cohorts or a large one, Go's default leaves as much room.
func gcPercent(cohorts int, liveBytes uint64) int {
	return max(100, min(300-10*cohorts, int(100*mostSpareHeap/max(liveBytes, 1<<20))))
}

// paceCollector keeps to gcPercent until ctx ends.
func paceCollector(ctx context.Context, cohorts int) {
	live, last := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 0
	notify.Repeat(ctx, time.Second, func() {
		metrics.Read(live)
		if percent := gcPercent(cohorts, live[0].Value.Uint64()); percent != last {
			debug.SetGCPercent(percent)
			last = percent
		}
	})
}
