package selection

import (
	"slices"
	"testing"
	"time"
)

var (
	opens  = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	closes = opens.Add(time.Hour)
	during = opens.Add(time.Minute)
)

// sample has a student in each state. A is full, B has one seat, and C takes only 数学.
func sample(mode Mode) *Ledger {
	l := NewLedger(Round{ID: 2, Name: "second", Mode: mode, Opens: opens, Closes: closes, MaxChoices: 2, Status: Scheduled}, 0)
	for _, t := range []Teacher{
		{ID: "A", Capacity: 2},
		{ID: "B", Capacity: 1, Remain: 1},
		{ID: "C", Capacity: 5, Remain: 5, Majors: []string{"数学(师范)"}},
		{ID: "over", Remain: -1},
		{ID: "gone", Capacity: 1, Remain: 1, Removed: true},
	} {
		l.Teachers[t.ID] = &t
	}
	for _, r := range []Record{
		{Student: "new", State: Init},
		{Student: "maths", State: Init, Major: "数学 （师范）"},
		{Student: "declined", State: Init, RejectedBy: Rejections{{Choice: Choice{Teacher: "B"}}}},
		{Student: "held", State: Selected, Teacher: "A"},
		{Student: "final", State: Confirmed, Teacher: "A", Round: 1},
		{Student: "waits", State: Selecting, Teacher: "B", Choices: ChoicesOf("B", "A")},
		{Student: "waits too", State: Selecting, Teacher: "B", Choices: ChoicesOf("B")},
	} {
		r.Version = 7
		l.Records[r.Student] = &r
	}
	l.Held = Tally{{Teacher: "A"}: 2}
	return l
}

func student(id StudentID, action Action, teacher TeacherID) Command {
	return Command{Action: action, Actor: Actor{RoleStudent, string(id)}, Students: []StudentID{id}, Teacher: teacher, At: during}
}

func teacher(id TeacherID, action Action, students ...StudentID) Command {
	return Command{Action: action, Actor: Actor{RoleTeacher, string(id)}, Students: students, Teacher: id, At: during}
}

func office(action Action, id StudentID, teacher TeacherID) Command {
	return Command{Action: action, Actor: Office, Students: []StudentID{id}, Teacher: teacher, At: closes}
}

func (c Command) at(t time.Time) Command               { c.At = t; return c }
func (c Command) from(id TeacherID) Command            { c.From = id; return c }
func (c Command) listing(ids ...TeacherID) Command     { c.Choices = ChoicesOf(ids...); return c }
func (c Command) saw(round string, v ...int64) Command { c.Round, c.Versions = round, v; return c }

func TestDecide(t *testing.T) {
	for name, c := range map[string]struct {
		mode    Mode
		cmd     Command
		code    Code
		state   State // and teacher, of the first student once decided
		teacher TeacherID
	}{
		"select":                     {Rush, student("new", Select, "B"), OK, Selected, "B"},
		"select a full teacher":      {Rush, student("new", Select, "A"), Full, Init, ""},
		"select below zero":          {Rush, student("new", Select, "over"), Full, Init, ""},
		"select again":               {Rush, student("held", Select, "A"), AlreadySelected, Selected, "A"},
		"select a second":            {Rush, student("held", Select, "B"), AlreadySelected, Selected, "A"},
		"select once confirmed":      {Rush, student("final", Select, "B"), AlreadyConfirmed, Confirmed, "A"},
		"select nobody":              {Rush, student("new", Select, "Z"), UnknownTeacher, Init, ""},
		"select the removed":         {Rush, student("new", Select, "gone"), UnknownTeacher, Init, ""},
		"select another major":       {Rush, student("new", Select, "C"), NotEligible, Init, ""},
		"select a respelled major":   {Rush, student("maths", Select, "C"), OK, Selected, "C"},
		"select who declined":        {Rush, student("declined", Select, "B"), NotEligible, Init, ""},
		"select early":               {Rush, student("new", Select, "B").at(opens.Add(-1)), RoundClosed, Init, ""},
		"select at the opening":      {Rush, student("new", Select, "B").at(opens), OK, Selected, "B"},
		"select just in time":        {Rush, student("new", Select, "B").at(closes.Add(-1)), OK, Selected, "B"},
		"select at the deadline":     {Rush, student("new", Select, "B").at(closes), RoundClosed, Init, ""},
		"select as last seen":        {Rush, student("new", Select, "B").saw("second", 7), OK, Selected, "B"},
		"select from an old round":   {Rush, student("new", Select, "B").saw("first", 7), Stale, Init, ""},
		"select from an old version": {Rush, student("new", Select, "B").saw("second", 6), Stale, Init, ""},
		"select in a ranked round":   {Ranked, student("new", Select, "B"), RoundClosed, Init, ""},
		"withdraw":                   {Rush, student("held", Withdraw, "A"), OK, Init, ""},
		"withdraw from another":      {Rush, student("held", Withdraw, "B"), NotHeld, Selected, "A"},
		"withdraw once confirmed":    {Rush, student("final", Withdraw, "A"), AlreadyConfirmed, Confirmed, "A"},
		"switch":                     {Rush, student("held", Switch, "B").from("A"), OK, Selected, "B"},
		"switch to a full teacher":   {Rush, student("held", Switch, "over").from("A"), Full, Selected, "A"},
		"switch to the same":         {Rush, student("held", Switch, "A").from("A"), AlreadySelected, Selected, "A"},
		"switch with no seat":        {Rush, student("new", Switch, "B").from("A"), NotHeld, Init, ""},
		"switch once confirmed":      {Rush, student("final", Switch, "B").from("A"), AlreadyConfirmed, Confirmed, "A"},
		"confirm":                    {Rush, teacher("A", Confirm, "held"), OK, Confirmed, "A"},
		"confirm after the deadline": {Rush, teacher("A", Confirm, "held").at(closes), OK, Confirmed, "A"},
		"confirm another's":          {Rush, teacher("B", Confirm, "held"), NotHeld, Selected, "A"},
		"confirm all or none":        {Rush, teacher("A", Confirm, "held", "new"), NotHeld, Selected, "A"},
		"confirm a stranger too":     {Rush, teacher("A", Confirm, "held", "who"), UnknownStudent, Selected, "A"},
		"reject":                     {Rush, teacher("A", Reject, "held"), OK, Init, ""},
		"reject once confirmed":      {Rush, teacher("A", Reject, "final"), AlreadyConfirmed, Confirmed, "A"},
		"a student confirms":         {Rush, student("held", Confirm, "A"), Forbidden, Selected, "A"},

		"list":                       {Ranked, student("new", Choose, "").listing("A", "B"), OK, Selecting, "A"},
		"list with a stranger":       {Ranked, student("waits", Choose, "").listing("A", "Z"), UnknownTeacher, Selecting, "B"},
		"list with a repeat":         {Ranked, student("waits", Choose, "").listing("A", "A"), BadRequest, Selecting, "B"},
		"list too long":              {Ranked, student("maths", Choose, "").listing("A", "B", "C"), BadRequest, Init, ""},
		"list with a seat":           {Ranked, student("final", Choose, "").listing("B"), AlreadyConfirmed, Confirmed, "A"},
		"list in a rush":             {Rush, student("new", Choose, "").listing("B"), RoundClosed, Init, ""},
		"drop a choice":              {Ranked, student("waits", Withdraw, "B"), OK, Selecting, "A"},
		"drop the last choice":       {Ranked, student("waits too", Withdraw, "B"), OK, Init, ""},
		"accept before the deadline": {Ranked, teacher("B", Confirm, "waits"), RoundClosed, Selecting, "B"},
		"accept":                     {Ranked, teacher("B", Confirm, "waits").at(closes), OK, Confirmed, "B"},
		"accept two for one seat":    {Ranked, teacher("B", Confirm, "waits", "waits too").at(closes), Full, Selecting, "B"},
		"accept a second choice":     {Ranked, teacher("A", Confirm, "waits").at(closes), NotHeld, Selecting, "B"},
		"decline":                    {Ranked, teacher("B", Reject, "waits").at(closes), OK, Selecting, ""},
		"decline a last choice":      {Ranked, teacher("B", Reject, "waits too").at(closes), OK, Selecting, ""},

		"assign over a rejection": {Rush, office(Assign, "declined", "B"), OK, Confirmed, "B"},
		"assign over capacity":    {Rush, office(Assign, "new", "A"), Full, Init, ""},
		"assign a held seat":      {Rush, office(Assign, "held", "A"), OK, Confirmed, "A"},
		"place over a rejection":  {Ranked, office(Place, "declined", "B"), NotEligible, Init, ""},
		"unassign":                {Rush, office(Unassign, "final", ""), OK, Init, ""},
		"publish a seat":          {Rush, office(Publish, "held", ""), OK, Confirmed, "A"},
		"publish the unplaced":    {Ranked, office(Publish, "waits", ""), OK, Init, ""},
		"lower below the held":    {Rush, office(SetCapacity, "held", "A"), SeatsHeld, Selected, "A"},
	} {
		t.Run(name, func(t *testing.T) {
			l := sample(c.mode)
			code := l.Apply(&c.cmd).Code
			if got := l.Records[c.cmd.Students[0]]; code != c.code || got.State != c.state || got.Teacher != c.teacher {
				t.Errorf("got %s, %s with %q; want %s, %s with %q", code, got.State, got.Teacher, c.code, c.state, c.teacher)
			}
		})
	}
}

func TestAClosedRoundRefusesARequestThatArrivedInTime(t *testing.T) {
	l, cmd := sample(Rush), student("new", Select, "B")
	l.Round.Status = Closed
	if got := l.Apply(&cmd).Code; got != RoundClosed {
		t.Errorf("got %s", got)
	}
}

func TestASlowClockCannotUnsealAResult(t *testing.T) {
	l, cmd := sample(Ranked), teacher("B", Confirm, "waits").at(closes.Add(-time.Second))
	l.Round.Status = Closed
	if code, shown := l.Apply(&cmd).Code, l.Records["waits"].ShownToStudent(l.Round, closes); code != OK || shown.State != Selecting {
		t.Errorf("got %s, and the student sees %s", code, shown.State)
	}
}

func TestAnExpiredTokenIsJournalledSoThatACopyCannotTakeEffect(t *testing.T) {
	l, timely := sample(Rush), student("new", Select, "B")
	timely.Token = Token{ID: TokenID{1}, Expires: during.Add(time.Second)}
	late := timely.at(timely.Token.Expires)
	first, second := l.Apply(&late), l.Apply(&timely)
	if first.Code != TokenExpired || second.Code != TokenExpired || !second.Replayed || len(l.Entries) != 1 {
		t.Errorf("got %+v, then %+v, with %d entries", first, second, len(l.Entries))
	}
}

func TestATeacherLearnsNothingOfAnotherTeachersStudent(t *testing.T) {
	cmd := teacher("B", Reject, "held").saw("second", 1)
	if got := sample(Rush).Apply(&cmd); got != (Outcome{Code: NotHeld}) {
		t.Errorf("got %+v", got)
	}
}

func TestRankedResultsStaySealedUntilPublished(t *testing.T) {
	for _, decision := range []Command{{Action: CloseRound, Actor: Office}, teacher("B", Confirm, "waits"), teacher("B", Reject, "waits"), office(Assign, "waits", "C")} {
		l := sample(Ranked)
		decision.At = closes
		if got := l.Apply(&decision).Code; got != OK {
			t.Fatalf("%s: %s", decision.Action, got)
		}
		sealed := Standing{State: Selecting, Teacher: "B"}
		shown := l.Records["waits"].ShownToStudent(l.Round, closes)
		if shown.Standing() != sealed || !slices.Equal(shown.Choices, ChoicesOf("B", "A")) || shown.RejectedBy != nil {
			t.Errorf("after %s the student sees %+v", decision.Action, shown)
		}
		probe := student("waits", Choose, "").listing("A").saw("second", 7).at(closes)
		if got := l.Apply(&probe); got != (Outcome{Code: RoundClosed, Standing: sealed}) {
			t.Errorf("after %s a late list is told %+v", decision.Action, got)
		}
		if got := l.Round.RemainShown(l.Teachers["B"].Limit()); got != 1 {
			t.Errorf("after %s B shows %d seats", decision.Action, got)
		}
		if got := l.Records["final"].ShownToStudent(l.Round, closes); got.State != Confirmed {
			t.Errorf("a seat from an earlier round shows as %s", got.State)
		}
		l.Round.Status = Published
		if record := l.Records["waits"]; record.ShownToStudent(l.Round, closes).Standing() != record.Standing() {
			t.Errorf("after %s and publishing, the result is still hidden", decision.Action)
		}
	}
}

// Journals hold fingerprints, so a change would turn every replay into token_reused.
func TestFingerprintIsStable(t *testing.T) {
	cmd := student("2023001", Switch, "T2").from("T1").saw("第一轮", 3)
	if got := cmd.Fingerprint(); got != 429704052919631515 {
		t.Errorf("got %d", got)
	}
}
