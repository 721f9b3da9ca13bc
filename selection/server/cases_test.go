package server_test

import (
	"bytes"
	"fmt"
	"maps"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

const seats = 15

// pair is two servers on one database. Each case takes students and teachers that no other has used.
type pair struct {
	*site
	nodes              [2]*node
	args               [2][]string
	students, teachers int
}

func (p *pair) newStudents(n int) []user {
	first := p.students
	p.students += n
	return atOnce(n, func(i int) user { return p.nodes[i%2].student(first + i) })
}

func (p *pair) newTeacher() int { p.teachers++; return p.teachers - 1 }

func everyone(users []user, intend func(user) intent) []intent {
	return atOnce(len(users), func(i int) intent { return intend(users[i]) })
}

func selecting(users []user, teacher int) []intent {
	return everyone(users, func(u user) intent { return u.selects(teacher) })
}

func expectCodes(t *testing.T, got, want map[selection.Code]int) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestServiceCases(t *testing.T) {
	run := func(name string, open func(*testing.T, storetest.Cohort) *site, one, other selection.Strategy) {
		t.Run(name, func(t *testing.T) {
			p := &pair{site: open(t, storetest.Cohort{Teachers: 40, Students: 600, Capacity: seats})}
			for i, strategy := range []selection.Strategy{one, other} {
				p.args[i] = []string{"--strategy", string(strategy), "--rate-limit=off"}
				p.nodes[i] = p.serve(p.args[i]...)
			}
			for _, play := range []func(*testing.T, *pair){
				crowdOnFewSeats, oneTokenManyTimes, lostReply, fullTeachers, racingReleases, withdrawalRacesConfirmation, killedMidStorm,
			} {
				play(t, p)
			}
			p.run("reconcile")
		})
	}
	onMySQL := func(t *testing.T, c storetest.Cohort) *site { return newSite(t, need.MySQL(t), need.Redis(t), c) }
	onMariaDB := func(t *testing.T, c storetest.Cohort) *site { return newSite(t, need.MariaDB(t), need.Redis(t), c) }
	for _, strategy := range selection.Strategies {
		run(string(strategy), onMySQL, strategy, strategy)
	}
	run("batch beside optimistic", onMySQL, selection.Batch, selection.Optimistic)
	run("batch beside redis-lock on MariaDB", onMariaDB, selection.Batch, selection.RedisLock)
	run("SQLite", sqliteSite, selection.Batch, selection.Batch)
}

func crowdOnFewSeats(t *testing.T, p *pair) {
	teacher := p.newTeacher()
	expectCodes(t, race(selecting(p.newStudents(250), teacher)...), map[selection.Code]int{selection.OK: seats, selection.Full: 235})
	p.expectSeats(teacher, seats)
}

func oneTokenManyTimes(t *testing.T, p *pair) {
	teacher, student := p.newTeacher(), p.newStudents(1)[0]
	taking := student.selects(teacher)
	replies := atOnce(20, func(i int) reply { return taking.on(p.nodes[i%2]).settle() })
	for _, r := range replies {
		if r.Code != selection.OK || !bytes.Equal(r.body, replies[0].body) {
			t.Errorf("one token was answered %s and %s", replies[0].body, r.body)
		}
	}
	if rows := p.count("SELECT COUNT(*) FROM journal WHERE student_id = ?", student.actor.ID); rows != 1 {
		t.Errorf("one token has %d journal rows", rows)
	}
	student.selects(teacher).expect(selection.AlreadySelected)
	p.expectSeats(teacher, 1)
}

func lostReply(t *testing.T, p *pair) {
	teacher, student := p.newTeacher(), p.newStudents(1)[0]
	taking := student.selects(teacher)
	body := fmt.Sprintf(`{"teacher_id":%q}`, storetest.Teacher(teacher))
	conn, err := net.Dial("tcp", student.address())
	must.Succeed(t, err)
	_, err = fmt.Fprintf(conn, "POST /api/v1/select HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nIdempotency-Key: %q\r\nContent-Length: %d\r\n\r\n%s",
		student.session, taking.token, len(body), body)
	must.Succeed(t, err)
	must.Succeed(t, conn.Close())
	must.Eventually(t, "the unanswered request is decided", func() bool {
		return p.count("SELECT COUNT(*) FROM journal WHERE student_id = ?", student.actor.ID) == 1
	})
	student.withdraws(teacher).expect(selection.OK)
	p.nodes[0].restart(p.args[0]...)
	for _, n := range p.nodes {
		if r := taking.on(n).expect(selection.OK); !r.replayed() || r.State != selection.Selected {
			t.Errorf("the resent request got %s, replayed %v", r.body, r.replayed())
		}
	}
	p.expectSeats(teacher, 0)

	// A token with a second left of its five minutes: used in time, and resent after.
	aged := student.selects(teacher)
	text, token := p.signer.NewToken(student.actor, time.Now().Add(time.Second-5*time.Minute))
	aged.token = text
	first := aged.settle()
	must.Eventually(t, "the token expires", func() bool { return time.Now().After(token.Expires) })
	if again := aged.on(p.nodes[1]).settle(); !bytes.Equal(again.body, first.body) || !again.replayed() {
		t.Errorf("an expired token got %s after %s", again.body, first.body)
	}
	aged.token, _ = p.signer.NewToken(student.actor, time.Now().Add(-5*time.Minute))
	aged.expect(selection.TokenExpired)
}

func fullTeachers(t *testing.T, p *pair) {
	one, other, students := p.newTeacher(), p.newTeacher(), p.newStudents(seats+1)
	crowd, outsider := students[:seats], students[seats]
	outsider.selects(other).expect(selection.OK)
	switching := api.Decision{From: storetest.Teacher(other), To: storetest.Teacher(one)}
	for range 2 {
		expectCodes(t, race(selecting(crowd, one)...), map[selection.Code]int{selection.OK: seats})
		if r := outsider.intend(selection.Switch, switching).expect(selection.Full); r.Teacher != switching.From {
			t.Errorf("a refused switch leaves %s", r.body)
		}
		p.expectSeats(other, 1)
		expectCodes(t, race(everyone(crowd, func(u user) intent { return u.withdraws(one) })...), map[selection.Code]int{selection.OK: seats})
		p.expectSeats(one, 0)
	}
	outsider.intend(selection.Switch, switching).expect(selection.OK)
	p.expectSeats(one, 1)
	p.expectSeats(other, 0)
}

func racingReleases(t *testing.T, p *pair) {
	teacher, first := p.newTeacher(), p.students
	for i, student := range p.newStudents(8) {
		student.selects(teacher).expect(selection.OK)
		rival := student.withdraws(teacher)
		if i%2 == 0 {
			rival = p.nodes[0].teacher(teacher).judges(selection.Reject, first+i)
		}
		expectCodes(t, race(student.withdraws(teacher).on(p.nodes[0]), rival.on(p.nodes[1])), map[selection.Code]int{selection.OK: 1, selection.NotHeld: 1})
		p.expectSeats(teacher, 0)
	}
}

func withdrawalRacesConfirmation(t *testing.T, p *pair) {
	teacher, first, confirmed := p.newTeacher(), p.students, 0
	for i, student := range p.newStudents(8) {
		student.selects(teacher).expect(selection.OK)
		codes := race(student.withdraws(teacher), p.nodes[1-i%2].teacher(teacher).judges(selection.Confirm, first+i))
		if codes[selection.OK] != 1 || codes[selection.NotHeld]+codes[selection.AlreadyConfirmed] != 1 {
			t.Errorf("got %v", codes)
		}
		confirmed += codes[selection.AlreadyConfirmed]
		p.expectSeats(teacher, confirmed)
	}
}

func killedMidStorm(t *testing.T, p *pair) {
	const teachers = 10
	first := p.teachers
	p.teachers += teachers
	students := p.newStudents(teachers * seats)
	intents := atOnce(len(students), func(i int) intent { return students[i].selects(first + i%teachers) })
	var answered atomic.Int64
	replies := atOnce(len(intents), func(i int) reply {
		r := intents[i].once()
		if answered.Add(1) == 10 {
			p.nodes[0].Kill()
		}
		return r
	})
	for i, r := range replies {
		if r.Code == selection.OK && p.count("SELECT COUNT(*) FROM choose_record WHERE student_id = ? AND status = 'SELECTED'", students[i].actor.ID) != 1 {
			t.Errorf("%s was told ok, and has no seat", students[i].actor.ID)
		}
		intents[i] = intents[i].on(p.nodes[1])
	}
	expectCodes(t, race(intents...), map[selection.Code]int{selection.OK: len(intents)})
	for i := range teachers {
		p.expectSeats(first+i, seats)
	}
}

func TestStrategySwitchReachesEveryServerAndLosesNoRequest(t *testing.T) {
	s := newSite(t, need.MySQL(t), need.Redis(t), storetest.Cohort{Teachers: 2, Students: 2, Capacity: 1})
	nodes := []*node{s.serve("--rate-limit=off"), s.serve("--rate-limit=off", "--strategy=optimistic")}
	var done atomic.Bool
	atOnce(3, func(i int) bool {
		if i < len(nodes) {
			for student := nodes[i].student(i); !done.Load() && !t.Failed(); {
				student.selects(i).expect(selection.OK)
				student.withdraws(i).expect(selection.OK)
			}
			return true
		}
		defer done.Store(true)
		must.Eventually(t, "both servers are listed", func() bool { return strings.Count(s.run("strategy"), "127.0.0.1") == 2 })
		for _, strategy := range selection.Strategies {
			if shown := s.run("strategy", string(strategy)); strings.Count(shown, string(strategy)) != 3 {
				t.Errorf("after a switch to %s:\n%s", strategy, shown)
			}
		}
		return true
	})
	s.run("reconcile")
}
