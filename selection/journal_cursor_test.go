package selection

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestACursorReadsEachRowOnceWhateverTheOrderOfCommits(t *testing.T) {
	const rows, undone = 200, 20
	for seed := range uint64(50) {
		random, now := rand.New(rand.NewPCG(seed, 0)), time.Now()
		commits := random.Perm(rows)[undone:]
		var cursor JournalCursor
		var visible, read []int64
		for some := range slices.Chunk(commits, 1+random.IntN(20)) {
			for _, id := range some {
				visible = append(visible, int64(id)+1)
			}
			slices.Sort(visible)
			found := slices.DeleteFunc(slices.Clone(visible), func(id int64) bool {
				return id <= cursor.Last && !slices.ContainsFunc(cursor.Gaps, func(g JournalGap) bool { return g.First <= id && id <= g.Last })
			})
			cursor, read = cursor.After(found, now), append(read, found...)
		}
		if slices.Sort(read); !slices.Equal(read, visible) {
			t.Fatalf("seed %d: read %v of %v", seed, read, visible)
		}
		if later := cursor.After(nil, now.Add(gapLifetime)); len(cursor.Gaps) == 0 || len(later.Gaps) > 0 {
			t.Fatalf("seed %d: %d gaps of undone transactions, and %d once they are old", seed, len(cursor.Gaps), len(later.Gaps))
		}
	}
}
