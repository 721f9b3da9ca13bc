package check_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// The cohort of every case: students x, y and z; teacher A with one seat and B with two.
var cohort = &plan.Cohort{Students: []string{"x", "y", "z"}, Teachers: []plan.TeacherInfo{{ID: "A", Capacity: 1}, {ID: "B", Capacity: 2}}}

// storm builds a history whose round closes at 100. A request is written
//
//	token sent answered student op teacher code [state held version] [replayed]
//
// and a final record "student state teacher version". The teachers' counters are made to match.
func storm(t *testing.T, requests, records string) *history.Storm {
	t.Helper()
	s := &history.Storm{
		Plan: plan.Plan{Scenario: plan.Mixed}, Closes: history.Span{From: 99, To: 101}, Before: &history.Audit{}, After: &history.Audit{},
	}
	for line := range strings.SplitSeq(requests, ";") {
		s.Requests = append(s.Requests, request(t, strings.Fields(line)))
	}
	remain := map[string]int{"A": 1, "B": 2}
	for _, id := range cohort.Students {
		record := history.Record{StudentID: id, State: "INIT"}
		s.Before.Records = append(s.Before.Records, record)
		for line := range strings.SplitSeq(records, ";") {
			if f := strings.Fields(line); len(f) > 0 && f[0] == id {
				record = history.Record{StudentID: id, State: f[1], TeacherID: f[2], Version: int64(number(f[3]))}
			}
		}
		if s.After.Records = append(s.After.Records, record); record.HoldsSeat() {
			remain[record.TeacherID]--
		}
	}
	s.After.Teachers = []history.Teacher{{ID: "A", Capacity: 1, Remain: remain["A"]}, {ID: "B", Capacity: 2, Remain: remain["B"]}}
	return s
}

func request(t *testing.T, f []string) history.Request {
	t.Helper()
	index := cohort.Index()
	from, to, switches := strings.Cut(f[5], ">")
	if !switches {
		from, to = "", from
	}
	r := history.Request{
		Token: history.Token(number(f[0])), Sent: time.Duration(number(f[1])), Answered: time.Duration(number(f[2])),
		Student: index.Student(f[3]), Teacher: index.Teacher(to), From: index.Teacher(from), Replayed: f[len(f)-1] == "replayed",
	}
	err := r.Op.UnmarshalText([]byte(f[4]))
	if err == nil {
		r.Code, err = history.ParseCode(f[6])
	}
	if err == nil && len(f) >= 10 {
		r.State, err = history.ParseState(f[7])
		r.Held, r.Version = index.Teacher(f[8]), int64(number(f[9]))
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func kinds(result check.Result) []check.Kind { return slices.Sorted(maps.Keys(result.Counts)) }

const xTakesA = "1 0 10 x select A ok SELECTED A 1"

func TestGoodHistories(t *testing.T) {
	for name, c := range map[string]struct{ requests, records string }{
		"the loser of the last seat hears first": {xTakesA + "; 2 1 5 y select A full INIT - 0", "x SELECTED A 1"},
		"a seat changes hands while its release is in flight": {
			xTakesA + "; 2 20 40 x withdraw A ok INIT - 2; 3 15 25 y select A ok SELECTED A 1; 4 21 22 z select A full INIT - 0",
			"x INIT - 2; y SELECTED A 1"},
		"a lost reply is settled after the deadline": {
			"1 0 10 x select A no_reply; 1 200 210 x select A ok SELECTED A 1 replayed; 2 20 30 y select A full INIT - 0", "x SELECTED A 1"},
		"a late copy replays a seat since given up": {
			xTakesA + "; 2 20 30 x withdraw A ok INIT - 2; 1 40 50 x select A ok SELECTED A 1 replayed", "x INIT - 2"},
		"answers arrive out of order": {
			"1 0 50 x select A ok SELECTED A 1; 2 1 20 x switch A>B ok SELECTED B 2; 3 2 9 x select B already_selected SELECTED A 1", "x SELECTED B 2"},
		"a confirmation loses to a withdrawal": {
			xTakesA + "; 2 20 30 x withdraw A ok INIT - 2; 3 19 21 x confirm A not_held", "x INIT - 2"},
		"either answer is right at the close": {
			"1 100 105 x select A ok SELECTED A 1; 2 95 100 y select B round_closed INIT - 0", "x SELECTED A 1"},
	} {
		t.Run(name, func(t *testing.T) {
			if result := check.Storm(cohort, storm(t, c.requests, c.records), selection.English); len(result.Findings) > 0 {
				t.Errorf("false findings: %+v", result.Findings)
			}
		})
	}
}

func TestBadHistories(t *testing.T) {
	for name, c := range map[string]struct {
		want              check.Kind
		requests, records string
	}{
		"two hold one seat at the end": {check.Oversubscription,
			xTakesA + "; 2 0 10 y select A ok SELECTED A 1", "x SELECTED A 1; y SELECTED A 1"},
		"two hold one seat for a while": {check.Oversubscription,
			xTakesA + "; 2 20 30 y select A ok SELECTED A 1; 3 40 50 y withdraw A ok INIT - 2", "x SELECTED A 1; y INIT - 2"},
		"two tabs both win":  {check.Duplicate, xTakesA + "; 2 0 10 x select B ok SELECTED B 1", "x SELECTED B 1"},
		"a holder selects":   {check.Duplicate, xTakesA + "; 2 20 30 x select B ok SELECTED B 2", "x SELECTED B 2"},
		"a success vanishes": {check.LostDecision, xTakesA, ""},
		"a success is overwritten": {check.LostDecision,
			xTakesA + "; 2 20 30 x select B ok SELECTED B 1", "x SELECTED B 1"},
		"a success is not yet visible": {check.LostDecision,
			xTakesA + "; 2 20 30 x withdraw A not_held INIT - 0", "x SELECTED A 1"},
		"a refusal is applied":          {check.RefusalApplied, "1 0 10 x select A round_closed INIT - 0; 1 0 200 x select A busy", "x SELECTED A 1"},
		"a seat appears from nowhere":   {check.RefusalApplied, xTakesA, "x SELECTED A 1; z SELECTED B 1"},
		"a version is skipped":          {check.RefusalApplied, "1 0 10 x select A ok SELECTED A 3", "x SELECTED A 3"},
		"a refusal tells of a stranger": {check.RefusalApplied, "1 0 10 x select A already_selected SELECTED B 1", ""},
		"a withdrawal and a confirmation both win": {check.IllegalTransition,
			xTakesA + "; 2 20 30 x confirm A ok CONFIRMED A 2; 3 20 30 x withdraw A ok INIT - 3", "x INIT - 3"},
		"a rejected student returns": {check.IllegalTransition,
			xTakesA + "; 2 20 30 x reject A ok INIT - 2; 3 40 50 x select A ok SELECTED A 3", "x SELECTED A 3"},
		"the wrong teacher is given": {check.IllegalTransition, "1 0 10 x select A ok SELECTED B 1", "x SELECTED B 1"},
		"an effect precedes its cause": {check.IllegalTransition,
			"1 20 30 x select A ok SELECTED A 1; 2 0 10 x withdraw A ok INIT - 2", "x INIT - 2"},
		"a replay differs": {check.ReplayDiffers,
			xTakesA + "; 1 20 30 x select A already_selected SELECTED A 1 replayed", "x SELECTED A 1"},
		"a replay is not marked": {check.ReplayDiffers, xTakesA + "; 1 20 30 x select A ok SELECTED A 1", "x SELECTED A 1"},
		"full before anyone asked": {check.FalseFull,
			"2 0 5 y select A full INIT - 0; 1 6 10 x select A ok SELECTED A 1", "x SELECTED A 1"},
		"full between two holders": {check.FalseFull,
			xTakesA + "; 2 20 30 x withdraw A ok INIT - 2; 3 31 39 y select A full INIT - 0; 4 40 50 z select A ok SELECTED A 1",
			"x INIT - 2; z SELECTED A 1"},
		"a holder is told not_held":     {check.FalseRefusal, xTakesA + "; 2 20 30 x confirm A not_held", "x SELECTED A 1"},
		"already_selected with no seat": {check.FalseRefusal, "1 0 10 x select A already_selected INIT - 0", ""},
		"not_eligible for no reason":    {check.FalseRefusal, "1 0 10 x select A not_eligible INIT - 0", ""},
		"closed too early":              {check.FalseRefusal, "1 0 10 x select A round_closed INIT - 0", ""},
		"open too late":                 {check.DeadlineIgnored, "1 102 110 x select A ok SELECTED A 1", "x SELECTED A 1"},
		"a token works twice": {check.Duplicate,
			xTakesA + "; 2 20 30 x withdraw A ok INIT - 2; 1 40 50 x select A ok SELECTED A 3", "x SELECTED A 3"},
	} {
		t.Run(name, func(t *testing.T) {
			result := check.Storm(cohort, storm(t, c.requests, c.records), selection.English)
			if result.Verdict != check.Violated || result.Counts[c.want] != 1 {
				t.Errorf("%s with %v, want one %s", result.Verdict, result.Counts, c.want)
			}
		})
	}
}

func TestTooManySeatsAreProvedByThoseWhoHeldThem(t *testing.T) {
	// y takes the second of B's two seats, leaves it and takes it again. The first time proves nothing.
	s := storm(t, "1 0 10 x select B ok SELECTED B 1; 2 11 12 y select B ok SELECTED B 1; 3 13 14 y withdraw B ok INIT - 2;"+
		"4 15 16 y select B ok SELECTED B 3; 5 17 18 z select B ok SELECTED B 1", "x SELECTED B 1; y SELECTED B 3; z SELECTED B 1")
	var tokens []history.Token
	for _, line := range check.Storm(cohort, s, selection.English).Findings[0].Proof {
		tokens = append(tokens, line.Token)
	}
	if !slices.Equal(tokens, []history.Token{1, 4, 5}) {
		t.Errorf("the proof has the tokens %v", tokens)
	}
}

func TestDamagedTables(t *testing.T) {
	for want, damage := range map[check.Kind]func(*history.Audit){
		check.Drift:  func(a *history.Audit) { a.Teachers[1].Remain-- },
		check.Repair: func(a *history.Audit) { a.Repairs = []history.Finding{{Teachers: []string{"A"}}} },
		"orphan":     func(a *history.Audit) { a.Findings = []history.Finding{{Kind: "orphan", Students: []string{"z"}}} },
		check.Duplicate: func(a *history.Audit) {
			a.Records = slices.Insert(a.Records, 0, history.Record{StudentID: "x", State: "SELECTED", TeacherID: "B", Version: 1})
			a.Teachers[1].Remain--
		},
	} {
		s := storm(t, xTakesA, "x SELECTED A 1")
		damage(s.After)
		if got := kinds(check.Storm(cohort, s, selection.English)); !slices.Equal(got, []check.Kind{want}) {
			t.Errorf("found %v, want %s", got, want)
		}
	}
}

func TestOnlyTheCurrentChoiceMayConfirm(t *testing.T) {
	const filed = "1 0 10 x choices - ok SELECTING A 1; "
	const secondAtOnce = filed + "2 110 120 x reject A ok SELECTING B 2; 3 110 120 x confirm B ok CONFIRMED B 3"
	for _, c := range []struct {
		requests, after     string
		sentAhead, violates bool
	}{
		{secondAtOnce, "x CONFIRMED B 3", true, false},
		{secondAtOnce, "x CONFIRMED B 3", false, true},
		{filed + "2 110 120 x confirm B ok CONFIRMED B 2", "x CONFIRMED B 2", true, true},
		{filed + "2 110 120 x reject A ok SELECTING - 2; 3 130 140 x confirm B not_held SELECTING - 2", "x SELECTING - 2", false, false},
	} {
		s := storm(t, c.requests, c.after)
		s.Plan.Ranked, s.Lists, s.SentAhead = true, map[history.Token][]plan.Teacher{1: {0, 1}}, c.sentAhead
		if result := check.Storm(cohort, s, selection.English); (result.Verdict == check.Violated) != c.violates {
			t.Errorf("%+v: %s %+v", c, result.Verdict, result.Findings)
		}
	}
}

func TestAStormThatShowedTooLittleIsNoPass(t *testing.T) {
	const raced = xTakesA + "; 2 1 5 y select A full INIT - 0"
	if result := check.Storm(cohort, storm(t, raced, "x SELECTED A 1"), selection.English); result.Verdict != check.Clean || result.Races != 2 {
		t.Fatalf("the undamaged storm: %+v", result)
	}
	for reason, spoil := range map[string]func(*history.Storm){
		"never happened":        func(s *history.Storm) { s.Requests[1].Sent, s.Requests[1].Answered = 20, 30 },
		"final answer":          func(s *history.Storm) { s.Requests[0].Answer = history.Answer{Code: history.Busy} },
		"turned away":           func(s *history.Storm) { s.Requests[1].Answer = history.Answer{Code: history.TokenInvalid} },
		"could not be read":     func(s *history.Storm) { s.After = nil },
		"stopped early":         func(s *history.Storm) { s.Unfinished = "interrupted" },
		"no decision succeeded": func(s *history.Storm) { s.Requests, s.After = nil, s.Before },
		"during kill-server": func(s *history.Storm) {
			s.Fault = &history.Fault{Name: "kill-server", Span: history.Span{From: 50, To: 60}}
		},
	} {
		s := storm(t, raced, "x SELECTED A 1")
		spoil(s)
		result := check.Storm(cohort, s, selection.English)
		if result.Verdict != check.Undetermined || !strings.Contains(strings.Join(result.Inconclusive, "\n"), reason) {
			t.Errorf("want undetermined for %q, got %+v", reason, result)
		}
	}
}

func TestRacesAreCountedOnlyWhenRequestsOverlap(t *testing.T) {
	// In each history the last request races at 25, and is too late at 60.
	for scenario, requests := range map[plan.Scenario]string{
		plan.Rush:        "1 20 30 x select B ok SELECTED B 1; 2 25 70 y select B ok SELECTED B 1",
		plan.LastSeat:    "1 20 30 x select A ok SELECTED A 1; 2 25 70 y select A full INIT - 0",
		plan.Duplicates:  "1 20 30 x select A ok SELECTED A 1; 1 25 70 x select A ok SELECTED A 1 replayed",
		plan.Tabs:        "1 20 30 x select A ok SELECTED A 1; 2 25 70 x select B already_selected SELECTED A 1",
		plan.Churn:       xTakesA + "; 2 20 30 x withdraw A ok INIT - 2; 3 25 70 y select A full INIT - 0",
		plan.ConfirmRace: xTakesA + "; 2 20 30 x withdraw A ok INIT - 2; 3 25 70 x confirm A not_held",
		plan.Ranked:      "1 20 30 x confirm A ok CONFIRMED A 2; 2 25 70 x confirm B not_held",
		plan.Deadline:    xTakesA + "; 2 25 70 y select A round_closed INIT - 0",
	} {
		s := storm(t, requests, "")
		s.Plan.Scenario, s.Closes = scenario, history.Span{From: 40, To: 41}
		raced := check.Storm(cohort, s, selection.English).Races
		s.Requests[len(s.Requests)-1].Sent = 60
		if apart := check.Storm(cohort, s, selection.English).Races; raced == 0 || apart != 0 {
			t.Errorf("%s: %d races together and %d apart", scenario, raced, apart)
		}
	}
}
