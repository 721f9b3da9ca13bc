package web_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

// BenchmarkRushByTopic seats 20,000 students among 60,000 topics, and the same students with the same
// teachers in a cohort without topics. Each fetches a token and selects. The two cohorts take turns,
// so that they meet the same noise, and the first turn warms them. Run it with -benchtime 1x.
func BenchmarkRushByTopic(b *testing.B) {
	const teachers, each, students, turn = 10_000, 6, 20_000, 2_000
	order := rand.New(rand.NewPCG(1, 0)).Perm(teachers * each)
	wish := func(i int) selection.Choice { return storetest.Topic(order[i]/each, order[i]%each) }
	for name, database := range map[string]func(testing.TB) string{"sqlite": sqlitePath, "mysql": need.MySQL} {
		b.Run(name, func(b *testing.B) {
			cohort := storetest.Cohort{Teachers: teachers, Students: turn + students, Capacity: each}
			byTeacher := crowdOf(b, database(b), cohort)
			cohort.Topics, cohort.TopicCapacity = each, 1
			byTopic := crowdOf(b, database(b), cohort)
			var teacherTime, topicTime time.Duration
			for first := 0; first < cohort.Students; first += turn {
				if first == turn {
					teacherTime, topicTime = 0, 0
				}
				teacherTime += byTeacher.seat(first, turn, func(i int) string { return fmt.Sprintf(`{"teacher_id":%q}`, wish(i).Teacher) })
				topicTime += byTopic.seat(first, turn, func(i int) string { return fmt.Sprintf(`{"topic_id":%q}`, wish(i).Topic) })
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(students/teacherTime.Seconds(), "by-teacher-seats/s")
			b.ReportMetric(students/topicTime.Seconds(), "by-topic-seats/s")
			b.ReportMetric(teacherTime.Seconds()/topicTime.Seconds(), "ratio")
		})
	}
}

func crowdOf(b *testing.B, db string, cohort storetest.Cohort) *crowd {
	c := &crowd{site: serve(b, db, storetest.New(b, db, cohort))}
	c.http = &fasthttp.HostClient{Addr: strings.TrimPrefix(c.url, "http://"), MaxConns: cohort.Students}
	for i := range cohort.Students {
		c.cookies = append(c.cookies, c.client(selection.Actor{Role: selection.RoleStudent, ID: string(storetest.Student(i))}).cookie)
	}
	return c
}

// seat times n students from first on taking one each: a token, then a selection with their body.
func (c *crowd) seat(first, n int, body func(student int) string) time.Duration {
	const atOnce = 500
	var taken atomic.Int64
	var students sync.WaitGroup
	began := time.Now()
	for range atOnce {
		students.Go(func() {
			for i := first + int(taken.Add(1)) - 1; i < first+n; i = first + int(taken.Add(1)) - 1 {
				var token api.Token
				issued := c.send(c.http, api.Prefix+"tokens", "{}", "Cookie", c.cookies[i])
				_ = json.Unmarshal(issued, &token) // without a token, the selection fails
				c.send(c.http, selectRoute, body(i), "Cookie", c.cookies[i], api.HeaderToken, token.Token)
			}
		})
	}
	students.Wait()
	return time.Since(began)
}
