package query_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

// BenchmarkOffers times what students' open pages cost a server: a count for all of them, and one's search.
func BenchmarkOffers(b *testing.B) {
	const topicsEach = 10
	for _, topics := range []int{3000, 60_000} {
		cohort := storetest.Cohort{Teachers: topics / topicsEach, Students: topics * 5 / 6, Capacity: topicsEach, Topics: topicsEach, TopicCapacity: 1}
		reader := query.New(storetest.New(b, filepath.Join(b.TempDir(), "cohort.db"), cohort), time.Now)
		offers, err := reader.Offers(b.Context(), nil)
		must.Succeed(b, err)
		b.Run(fmt.Sprintf("count/%d", topics), func(b *testing.B) {
			for b.Loop() {
				offers, err = reader.Offers(b.Context(), offers)
				must.Succeed(b, err)
			}
		})
		b.Run(fmt.Sprintf("search/%d", topics), func(b *testing.B) {
			for b.Loop() {
				offers.Search(query.OfferSearch{Text: "课题 1", OnlyAvailable: true, Size: 48})
			}
		})
	}
}
