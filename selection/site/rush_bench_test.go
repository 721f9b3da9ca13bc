package site

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// BenchmarkRushByTopic seats 20,000 students among 60,000 topics, and the same students with the
// same teachers in a cohort without topics. The two take turns, so that they meet the same noise.
// It leaves out HTTP, whose cost is the same for both. Run it with -benchtime 1x.
func BenchmarkRushByTopic(b *testing.B) {
	const students, topics, turns = 20_000, 60_000, 10
	databases := map[string]func(testing.TB) string{
		"mysql": need.MySQL, "sqlite": func(b testing.TB) string { return filepath.Join(b.TempDir(), "cohort.db") },
	}
	for name, database := range databases {
		for _, teachers := range []int{10_000, 2_000} {
			b.Run(fmt.Sprint(name, "/teachers=", teachers), func(b *testing.B) {
				each, order := topics/teachers, rand.New(rand.NewPCG(1, 0)).Perm(topics)
				cohort := storetest.Cohort{Teachers: teachers, Students: students, Capacity: each}
				byTeacher := rushSite(b, database(b), cohort)
				cohort.Topics, cohort.TopicCapacity = each, 1
				byTopic := rushSite(b, database(b), cohort)
				_, err := byTopic.topicTeachers.Get(AnyAge, time.Minute) // as a server does before an opening
				must.Succeed(b, err)
				wish := func(i int) selection.Choice { return storetest.Topic(order[i]/each, order[i]%each) }
				var teacherTime, topicTime time.Duration
				for first := 0; first < students; first += students / turns {
					teacherTime += rush(b, byTeacher, first, students/turns, func(i int) selection.Choice { return selection.Choice{Teacher: wish(i).Teacher} })
					topicTime += rush(b, byTopic, first, students/turns, func(i int) selection.Choice { return selection.Choice{Topic: wish(i).Topic} })
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(students/teacherTime.Seconds(), "by-teacher/s")
				b.ReportMetric(students/topicTime.Seconds(), "by-topic/s")
				b.ReportMetric(teacherTime.Seconds()/topicTime.Seconds(), "ratio")
			})
		}
	}
}

func rushSite(b *testing.B, url string, cohort storetest.Cohort) *Site {
	s, err := New(b.Context(), Config{
		Store: storetest.New(b, url, cohort), Metrics: metrics.New(metrics.NewRegistry().Group("")), Log: slog.New(slog.DiscardHandler),
	})
	must.Succeed(b, err)
	b.Cleanup(s.Close)
	return s
}

// rush seats n students from first on, 500 at a time.
func rush(b *testing.B, s *Site, first, n int, wish func(student int) selection.Choice) time.Duration {
	view, began := s.LastView(), time.Now()
	var taken atomic.Int64
	var clients sync.WaitGroup
	for range 500 {
		clients.Go(func() {
			for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
				cmd := storetest.ByTopic(selection.Select, storetest.Student(first+i), wish(first+i))
				_, cmd.Token = view.Signer.NewToken(cmd.Actor, cmd.At)
				cmd.Roster = view.Roster
				code := s.Submit(cmd, &view.Cohort).Code
				for ; code.Retryable() && time.Since(began) < time.Minute; code = s.Submit(cmd, &view.Cohort).Code {
					cmd.At = time.Now()
				}
				if code != selection.OK {
					b.Errorf("student %d got %s", first+i, code)
				}
			}
		})
	}
	clients.Wait()
	return time.Since(began)
}
