package foreign_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/driver/foreign/foreigntest"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

// complaint storms a system that holds one old selection, and returns why there is no verdict.
func complaint(t *testing.T, s *foreigntest.System, timeout time.Duration) string {
	t.Helper()
	storetest.Exec(t, s.DB, "INSERT INTO pick VALUES ('S00', 1); UPDATE advisor SET taken = 1 WHERE id = 1")
	judged, err := stormWithin(t, s, timeout, 1, plan.Rush)
	if err != nil {
		return err.Error()
	}
	r := report.New(judged.Run, judged.Results, nil, selection.English)
	if r.Verdict != check.Undetermined {
		t.Fatalf("%s with %+v", r.Verdict, r.Findings)
	}
	return strings.Join(r.Storms[0].Inconclusive, "\n")
}

func TestAMistakeInAProfileIsNamedWithItsLine(t *testing.T) {
	const answers = "- {code: ok, json: {result: SUCCEED}}\n  - {code: full, status: 400, text: 已满}"
	for i, c := range []struct{ old, mistake, want string }{
		{"withdraw:", "withdrawal:", `unknown key "withdrawal"`},
		{"capture:", "captures:", `unknown key "captures"`},
		{"status: 400", "staus: 400", `unknown key "staus"`},
		{"code: full", "code: ful", `the code "ful"`},
		{"students: students.csv", "students: nobody.csv", "nobody.csv"},
		{"POST /api/choose", "POST http://127.0.0.1:1/api/choose", "the host comes from --target"},
		{"${token}", "${tokn}", "${tokn} has no value"},
		{"${student.password}", "${student.pin}", "${student.pin} has no value"},
		{"${student.password}", "${env.PIN}", "${env.PIN} has no value"},
		{"${student.password}", "${teacher.id}", "${teacher.id} has no value"},
		{"${student.password}", "${pupil.pin}", "${pupil.pin} is no placeholder"},
		{"${teacher.id:number}", "${teacher.code}", "${teacher.code} has no value"},
		{"${teacher.id:number}", "${student.id:number}", "a JSON number"},
		{"${env.LEGACY_DB}", "${env.OTHER_DB}", "${env.OTHER_DB} has no value"},
		{"${env.LEGACY_DB}", "missing.db", "missing.db"},
		{"${env.LEGACY_DB}", "postgres://user:p&a@127.0.0.1/x", "SQLite path or mysql://"},
		{"POST /api/login", "POST /api/signin", "the step got HTTP 404"},
		{"data.token", "token", "the capture token finds nothing"},
		{"capture: {token: {json: data.token}}", "expect: {status: 302}\n    capture: {token: {json: data.token}}", "does not match expect"},
		{"quota AS capacity", "quota", "must give one column capacity"},
		{"quota AS capacity", "NULL AS capacity", "no count of seats"},
		{"FROM advisor", "FROM advisor WHERE 0", "gives no rows"},
		{"sid AS student_id", "sid", "must give one column student_id"},
		{"AS teacher_id FROM pick", "AS teacher_id FROM picks", "the selections query failed"},
		{answers, "- {code: ok, json: {result: FINE}}", "no rule in answers matches"},
		{"DELETE FROM pick, ", "", "the reset leaves 1 seats"},
		{", UPDATE advisor SET taken = 0", "", `leaves 1 seats in the counter of teacher "1"`},
		{"DELETE FROM pick", "DELETE FROM picks", "the reset failed"},
		{"reset: [DELETE FROM pick, UPDATE advisor SET taken = 0]", "reset_command: exit 3", "reset_command failed"},
	} {
		t.Run(fmt.Sprint("case", i), func(t *testing.T) {
			s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.JSON})
			line := fmt.Sprintf("profile.yaml, line %d: ", s.Edit(c.old, c.mistake))
			if got := complaint(t, s, time.Minute); !strings.Contains(got, c.want) || !strings.Contains(got, line) || s.Leak(got) != "" {
				t.Errorf("got %q, want %q at %q and no secret", got, c.want, line)
			}
		})
	}
}

func TestAProfileThatCannotCheckEverythingGivesNoVerdict(t *testing.T) {
	for _, c := range []struct{ old, mistake, want string }{
		{"sid AS student_id", "rowid AS student_id", "it must give the IDs of the students file"},
		{"quota AS capacity, taken AS held", "quota - taken AS capacity", "changed capacity during the storm"},
		{"text: 已满", "text: 没有名额", "match no rule"},
	} {
		s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.JSON})
		s.Edit(c.old, c.mistake)
		storetest.Exec(t, s.DB, "UPDATE advisor SET quota = 10")
		if got := complaint(t, s, time.Minute); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.mistake, got, c.want)
		}
	}
}

func TestAPollThatNeverEndsIsNamed(t *testing.T) {
	s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.Queue})
	want := fmt.Sprintf("line %d: until did not match", s.Edit("done: true", "done: finished"))
	if got := complaint(t, s, 2*time.Second); !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAStudentsFileIsNeverQuoted(t *testing.T) {
	for file, want := range map[string]string{
		"S00,p&a1\nS01,p&a2\n":                   "header that has the column id",
		"id,password\nS00,p&a1\nS00,p&a2\n":      `student "S00" is listed twice`,
		"id,password\nS00,p&a1\nS01,\n":          `has no value (student "S01")`,
		"id,password\nS00,p&a1\nS01,p&a\uFFFD\n": "row 3",
		"id,password\nS00,p&a1\nS01,p&a2\n":      `the sign-in of student "S0`,
	} {
		s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.Form})
		s.Write("students.csv", file)
		if got := complaint(t, s, time.Minute); !strings.Contains(got, want) || s.Leak(got) != "" {
			t.Errorf("got %q, want %q and no password", got, want)
		}
	}
}

func TestAnswersInGBKAreRead(t *testing.T) {
	s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.Form, Wrap: func(system http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/choose" {
				system.ServeHTTP(w, r)
				return
			}
			page := httptest.NewRecorder()
			system.ServeHTTP(page, r)
			w.Header().Set("Content-Type", "text/html; charset=gb2312")
			_, _ = io.Copy(simplifiedchinese.GBK.NewEncoder().Writer(w), page.Body)
		})
	}})
	_, r := storm(t, s, 1, plan.Rush)
	requireClean(t, r)
}

func TestATrialShowsEachStepMasksSecretsAndLeavesOthersAlone(t *testing.T) {
	for name, shape := range foreigntest.Shapes {
		s := foreigntest.Start(t, foreigntest.Options{Shape: shape})
		storetest.Exec(t, s.DB, "INSERT INTO pick VALUES ('S00', 1); UPDATE advisor SET taken = 1 WHERE id = 1")
		d, err := newDriver(s, time.Minute)
		must.Succeed(t, err)
		entries, err := d.Try(t.Context(), false, selection.English)
		must.Succeed(t, err)
		shown := fmt.Sprint(entries)
		for _, want := range []string{"sign-in", "S01", "***", "matches: ok", "teacher 1: 1", "withdraw", "teacher 1: 0"} {
			if !strings.Contains(shown, want) {
				t.Errorf("%s: no %q in %s", name, want, shown)
			}
		}
		if secret := s.Leak(shown); secret != "" || storetest.Count(t, s.DB, "SELECT COUNT(*) FROM pick") != 1 {
			t.Errorf("%s: it shows the secret %q or changed the rows: %s", name, secret, shown)
		}
	}
}

func TestAFailedTrialStillMasksWhatWasNeverCaptured(t *testing.T) {
	for _, c := range []struct {
		shape        foreigntest.Shape
		old, mistake string
	}{
		{foreigntest.Form, `name="csrf" value`, `name="_csrf" value`},
		{foreigntest.JSON, "data.token", "token"},
		{foreigntest.JSON, "${student.password}", "p&a typed into the profile"},
		{foreigntest.Form, "${student.password}", "p&a typed into the profile"},
	} {
		s := foreigntest.Start(t, foreigntest.Options{Shape: c.shape})
		s.Edit(c.old, c.mistake)
		d, err := newDriver(s, time.Minute)
		must.Succeed(t, err)
		entries, err := d.Try(t.Context(), false, selection.English)
		if shown := fmt.Sprint(entries, err); err == nil || len(entries[len(entries)-1].Received) == 0 || s.Leak(shown) != "" {
			t.Errorf("%s: %s", c.mistake, shown)
		}
	}
}
