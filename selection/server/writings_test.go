package server_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func (u user) post(path string, body any) reply { return u.call("POST", path, body) }

func (u user) isRefused(path string, body any, says string) {
	u.site.t.Helper()
	if r := expect(u.site.t, u.post(path, body), selection.BadRequest); !strings.Contains(r.Message, says) {
		u.site.t.Errorf("%s is refused with %q, want %q", path, r.Message, says)
	}
}

// awaitTopic waits for the cached list to have a topic as wanted. One that is not listed is zero.
func (u user) awaitTopic(id selection.TopicID, title string, remain int) {
	u.site.t.Helper()
	var got api.Topic
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
		got = api.Topic{}
		for _, topic := range decode[api.Topics](u.site.t, u.get("topics")).Topics {
			if topic.ID == id {
				got = topic
			}
		}
		if got.Title == title && got.Remain == remain {
			return
		}
	}
	u.site.t.Fatalf("students see %+v, want %q with %d left", got, title, remain)
}

func (s *site) says(want string, args ...string) {
	s.t.Helper()
	if out, _ := s.command(args...).CombinedOutput(); !strings.Contains(string(out), want) {
		s.t.Errorf("%v says %q, want %q", args, out, want)
	}
}

func (s *site) file(content string) string {
	path := filepath.Join(s.t.TempDir(), "roster.csv")
	must.Succeed(s.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func proposal(id selection.TopicID, title string, capacity int) api.Proposal {
	return api.Proposal{Topic: id, TopicDraft: selection.TopicDraft{Title: title, Capacity: capacity}}
}

func TestATopicFromItsProposalToItsWithdrawal(t *testing.T) {
	need.Databases(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", withTopics)
		n := s.serve("--rate-limit=off")
		teacher, first, second := n.teacher(0), n.student(0), n.student(1)
		roster := s.count("SELECT roster_version FROM cohort")

		teacher.isRefused("proposals", proposal("", strings.Repeat("题", 201), 1), "The title can have at most 200")
		teacher.isRefused("proposals", proposal("P0001-0", "Not mine", 1), "You have no topic")
		teacher.isRefused("topics/withdraw", api.TopicWithdrawal{Topic: "P0001-0"}, "You have no topic")
		expect(t, first.post("proposals", proposal("", "Mine", 1)), selection.Forbidden)
		id := decode[api.ReviewedTopic](t, teacher.post("proposals", proposal("", " Graphs\n", 2))).ID
		if again := decode[api.ReviewedTopic](t, teacher.post("proposals", proposal("", "Graphs", 2))); again.ID != id || !again.Waits() {
			t.Errorf("sent again, %s became %+v", id, again)
		}
		first.intend(selection.Select, api.Decision{Topic: id}).expect(selection.UnknownTopic)
		first.awaitTopic(id, "", 0)
		s.says("Graphs", "topics", "list", "--waiting")
		s.run("topics", "decline", string(id), "--reason", "too wide")
		if own := decode[api.ReviewedTopics](t, teacher.get("proposals")).Topics[2]; own.Status != selection.TopicDeclined || own.Proposal.Reason != "too wide" {
			t.Errorf("the teacher sees %+v", own)
		}
		teacher.post("proposals", proposal(id, "Trees", 3))
		s.run("topics", "approve", "--all")
		first.awaitTopic(id, "Trees", 3)

		teacher.post("proposals", proposal(id, "Forests", 1))
		first.intend(selection.Select, api.Decision{Topic: id}).expect(selection.OK)
		second.intend(selection.Select, api.Decision{Topic: id}).expect(selection.OK)
		first.awaitTopic(id, "Trees", 1)
		s.says("students hold 2", "topics", "approve", string(id))
		teacher.isRefused("proposals", proposal(id, "Woods", 1), "students hold 2")
		teacher.isRefused("topics/withdraw", api.TopicWithdrawal{Topic: id}, "held by 2 students")
		second.intend(selection.Withdraw, api.Decision{Topic: id}).expect(selection.OK)
		s.run("topics", "approve", string(id))
		first.awaitTopic(id, "Forests", 0)
		if got := s.count("SELECT roster_version FROM cohort"); got != roster {
			t.Errorf("the roster went from version %d to %d, so servers read their accounts again", roster, got)
		}

		topics := s.file("id,teacher_id,title,capacity\n" + string(id) + ",T0000,From the file,1\n")
		s.says("what the teacher wrote", "seed", "import", "--topics", topics)
		s.says("Forests", "topics", "list")
		s.run("seed", "import", "--topics", topics, "--override-exceptions")
		first.awaitTopic(id, "From the file", 0)

		first.intend(selection.Withdraw, api.Decision{Topic: id}).expect(selection.OK)
		for range 2 {
			if own := decode[api.ReviewedTopics](t, teacher.post("topics/withdraw", api.TopicWithdrawal{Topic: id})); own.Topics[2].Status != selection.TopicWithdrawn {
				t.Errorf("the teacher sees %+v", own)
			}
		}
		first.awaitTopic(id, "", 0)
		log := s.run("log")
		for _, step := range []string{"declined the proposal for the topic Graphs", "too wide", "approved the topic Trees", "withdrew their topic"} {
			if !strings.Contains(log, step) {
				t.Errorf("the log lacks %q:\n%s", step, log)
			}
		}
		s.run("reconcile")
	})
}

func TestAProfileIsCheckedAndOutlivesAnImport(t *testing.T) {
	s := sqliteSite(t, withTopics)
	n := s.serve("--rate-limit=off")
	teacher, student := n.teacher(0), n.student(0)
	roster, seats := s.count("SELECT roster_version FROM cohort"), decode[api.Seats](t, student.get("seats"))
	for _, link := range []string{"javascript:alert(1)", "example.edu/~wang", "ftp://example.edu", "https://", "https://a:b@example.edu"} {
		teacher.isRefused("profile", api.ProfileEdit{Areas: new("Lost"), Link: &link}, "not a web address")
	}
	teacher.isRefused("profile", api.ProfileEdit{Introduction: new(strings.Repeat("字", 4001))}, "The introduction can have at most 4000")
	teacher.post("profile", api.ProfileEdit{Areas: new("图论"), Link: new("https://example.edu/~wang")})
	teacher.post("profile", api.ProfileEdit{Introduction: new("一\r\n二")})
	want := api.Profile{Teacher: "T0000", Areas: "图论", Introduction: "一\n二", Link: "https://example.edu/~wang"}
	if s.count("SELECT roster_version FROM cohort") != roster || decode[api.Seats](t, student.on(s.serve()).get("seats")).Roster == seats.Roster {
		t.Error("an edit must tell clients to read the teachers again, but no server to read its accounts")
	}
	teachers := s.file("id,name,capacity,areas\nT0000,Wang,2,Optics\nT0001,Li,2,Optics\n")
	s.run("seed", "import", "--teachers", teachers)
	if got := decode[api.Profile](t, student.get("profile?teacher_id=T0000")); got != want || s.count("SELECT COUNT(*) FROM teacher WHERE areas = 'Optics'") != 1 {
		t.Errorf("got %+v", got)
	}
	s.run("seed", "import", "--teachers", teachers, "--override-exceptions")
	if got := decode[api.Profile](t, teacher.get("profile")); got.Areas != "Optics" {
		t.Errorf("got %+v", got)
	}
}

func TestAStatementReachesATeacherOnlyWithItsStudent(t *testing.T) {
	s := sqliteSite(t, storetest.Cohort{Teachers: 2, Students: 2, Capacity: 1, Mode: selection.Apply})
	n := s.serve("--rate-limit=off")
	student, path := n.student(0), "statement?student_id="+studentActor(0).ID
	student.isRefused("statement", api.StatementEdit{Statement: new(strings.Repeat("字", 2001))}, "at most 2000")
	student.post("statement", api.StatementEdit{Statement: new("I like graphs.")})
	expect(t, n.teacher(0).get(path), selection.NotFound)
	student.selects(0).expect(selection.OK)
	for _, reader := range []user{student, n.teacher(0), n.signIn(selection.Office)} {
		if got := decode[api.Statement](t, reader.get(path)); got.Statement != "I like graphs." {
			t.Errorf("got %+v", got)
		}
	}
	student.withdraws(0).expect(selection.OK)
	for _, stranger := range []user{n.student(1), n.teacher(0), n.teacher(1)} {
		expect(t, stranger.get(path), selection.NotFound)
	}
}

func TestATeachersRankingDecidesAStablePlacement(t *testing.T) {
	need.Databases(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", storetest.Cohort{Teachers: 2, Students: 4, Capacity: 1, Mode: selection.Ranked, Topics: 1, TopicCapacity: 1})
		n := s.serve("--rate-limit=off")
		teacher, ids := n.teacher(0), []selection.StudentID{storetest.Student(0), storetest.Student(1), storetest.Student(2), storetest.Student(3)}
		for i, list := range [][]selection.TopicID{{"P0000-0"}, {"P0001-0", "P0000-0"}, {"P0000-0"}, {"P0001-0"}} {
			n.student(i).intend(selection.Choose, api.Decision{Topics: list}).expect(selection.OK)
		}
		n.student(1).post("statement", api.StatementEdit{Statement: new("Second, but keen.")})
		if early := decode[api.Ranking](t, teacher.get("ranking")); len(early.Students) > 0 {
			t.Errorf("before the deadline the teacher sees %+v", early)
		}
		expect(t, teacher.get("statement?student_id="+string(ids[0])), selection.NotFound)
		teacher.isRefused("ranking", api.RankingEdit{Students: ids[:1]}, "deadline")

		s.run("round", "close")
		teacher.isRefused("ranking", api.RankingEdit{Students: ids}, "not among the students who listed you")
		teacher.isRefused("ranking", api.RankingEdit{Students: slices.Repeat(ids[:1], 2)}, "twice")
		saved := teacher.post("ranking", api.RankingEdit{Students: []selection.StudentID{ids[1], ids[2]}})
		got := decode[api.Ranking](t, saved).Students
		if len(got) != 3 || got[0].Statement != "Second, but keen." || got[0].Wishes[0].Rank != 2 || got[1].Position != 2 || got[2].ID != ids[0] || strings.Contains(string(saved.body), "P0001") {
			t.Errorf("got %s", saved.body)
		}
		n.teacher(1).post("ranking", api.RankingEdit{Students: ids[3:]})
		s.run("place", "--method", "stable", "--apply")
		if s.count("SELECT COUNT(*) FROM choose_record WHERE student_id = ? AND teacher_id = 'T0000' AND status <> 'SELECTING'", string(ids[1])) != 1 {
			t.Error("the teacher's first did not get the seat")
		}
		n.student(0).on(s.serve()).awaitTopic("P0000-0", decode[api.ReviewedTopics](t, teacher.get("proposals")).Topics[0].Title, 1)
		s.says("saved their ranking", "history", "T0000")
		s.run("reconcile")
	})
}
