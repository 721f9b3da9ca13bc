package server_test

import (
	"math/rand/v2"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

// crowded has limits that each bind somewhere: a teacher's five topics of two seats
// exceed the capacity of eight, and so do the quotas together.
var crowded = storetest.Cohort{
	Teachers: 6, Students: 240, Capacity: 8, Topics: 5, TopicCapacity: 2,
	Quotas: []selection.Quota{{Type: "学硕", Capacity: 3}, {Type: "专硕", Capacity: 7}},
}

// seatsLeft is, by the records alone, the fewest seats that any limit leaves for a topic and a type.
const seatsLeft = `SELECT MIN(free) FROM (
	SELECT capacity - (SELECT COUNT(*) FROM choose_record WHERE teacher_id = t.id) AS free FROM teacher t WHERE id = ?
	UNION ALL SELECT capacity - (SELECT COUNT(*) FROM choose_record WHERE topic_id = p.id) FROM topic p WHERE id = ?
	UNION ALL SELECT ? - COUNT(*) FROM choose_record r JOIN student s ON s.id = r.student_id WHERE teacher_id = ? AND s.type = ?
) limits`

func (s *site) seatsLeftFor(choice selection.Choice, quota selection.Quota) int {
	return s.count(seatsLeft, string(choice.Teacher), string(choice.Topic), quota.Capacity, string(choice.Teacher), quota.Type)
}

// wishes is a topic and up to two backups. Teachers with lower numbers are wanted more.
func wishes(random *rand.Rand) (list []selection.Choice) {
	for _, n := range random.Perm(crowded.Topics)[:1+random.IntN(3)] {
		list = append(list, storetest.Topic(random.IntN(1+random.IntN(crowded.Teachers)), n))
	}
	return list
}

func TestACrowdOnTwoServersKeepsToAllThreeLimits(t *testing.T) {
	onMySQL := func(t *testing.T, c storetest.Cohort) *site { return newSite(t, need.MySQL(t), need.Redis(t), c) }
	for _, c := range []struct {
		name       string
		open       func(*testing.T, storetest.Cohort) *site
		one, other selection.Strategy
	}{
		{"batch", onMySQL, selection.Batch, selection.Batch},
		{"optimistic beside pessimistic", onMySQL, selection.Optimistic, selection.Pessimistic},
		{"redis-lock beside redis-stock", onMySQL, selection.RedisLock, selection.RedisStock},
		{"batch beside optimistic on MariaDB", func(t *testing.T, c storetest.Cohort) *site { return newSite(t, need.MariaDB(t), "", c) }, selection.Batch, selection.Optimistic},
		{"sqlite", sqliteSite, selection.Batch, selection.Batch},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := &pair{site: c.open(t, crowded)}
			p.nodes = [2]*node{p.serve("--strategy", string(c.one), "--rate-limit=off"), p.serve("--strategy", string(c.other), "--rate-limit=off")}
			crowdOnTopics(t, p)
			p.run("reconcile")
		})
	}
}

func crowdOnTopics(t *testing.T, p *pair) {
	students, wished := p.newStudents(crowded.Students), make([][]selection.Choice, crowded.Students)
	intents := atOnce(len(students), func(i int) intent {
		wished[i] = wishes(rand.New(rand.NewPCG(uint64(i), 0)))
		body := api.Decision{Topic: wished[i][0].Topic}
		for _, backup := range wished[i][1:] {
			body.Backups = append(body.Backups, backup.String())
		}
		return students[i].intend(selection.Select, body)
	})
	replies := atOnce(len(intents), func(i int) reply { return intents[i].settle() })

	type kind struct {
		selection.Choice
		selection.Quota
	}
	left := map[kind]int{}
	for n := range crowded.Teachers * crowded.Topics {
		for _, quota := range crowded.Quotas {
			k := kind{storetest.Topic(n/crowded.Topics, n%crowded.Topics), quota}
			if left[k] = p.seatsLeftFor(k.Choice, quota); left[k] < 0 {
				t.Errorf("%+v is oversubscribed", k)
			}
		}
	}
	limits, seated := map[selection.LimitKind]int{}, 0
	for i, r := range replies {
		for _, wish := range wished[i] {
			if wish == (selection.Choice{Teacher: r.Teacher, Topic: r.Topic}) {
				break
			}
			// No seat was given back, so whatever was full then is full now.
			if left[kind{wish, crowded.Quotas[i%2]}] > 0 {
				t.Errorf("student %d got %s, but %s has a seat for them", i, r.body, wish)
			}
		}
		if r.Code == selection.OK {
			seated++
		} else {
			limits[expect(t, r, selection.Full).Limit]++
		}
	}
	if len(limits) != 3 {
		t.Errorf("the limits that refused are %v, want all three", limits)
	}
	for query, want := range map[string]int{
		"SELECT COUNT(*) FROM choose_record WHERE topic_id IS NOT NULL": seated,
		"SELECT SUM(capacity - remain) FROM topic":                      seated,
		"SELECT SUM(capacity - remain) FROM teacher":                    seated,
		"SELECT COUNT(*) FROM journal WHERE action = 'select'":          crowded.Students,
	} {
		if got := p.count(query); got != want {
			t.Errorf("%s gives %d, want %d", query, got, want)
		}
	}
}
