package site

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

// BenchmarkTopicList reads a list of 60,000 topics: for the first time, with nothing new, and after a seat was taken.
func BenchmarkTopicList(b *testing.B) {
	db := storetest.New(b, filepath.Join(b.TempDir(), "cohort.db"), storetest.Cohort{Teachers: 5000, Students: 1, Capacity: 10, Topics: 12, TopicCapacity: 1})
	s := &Site{Query: query.New(db, time.Now)}
	before, err := s.loadTopics(b.Context(), nil)
	must.Succeed(b, err)
	load := func(previous *topicList) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				_, err := s.loadTopics(b.Context(), previous)
				must.Succeed(b, err)
			}
		}
	}
	b.Run("first", load(nil))
	b.Run("unchanged", load(before))
	take := storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0))
	take.Topic = storetest.Topic(0, 0).Topic
	storetest.Apply(b, db, take)
	b.Run("changed", load(before))
}
