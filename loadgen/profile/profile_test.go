package profile_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/duoselect/duoselect/loadgen/profile"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

const queries = `
database: ${env.DB}
teachers: SELECT id AS teacher_id, quota AS capacity, taken AS held FROM advisor
selections: SELECT sid AS student_id, tid AS teacher_id FROM pick
`

func load(t *testing.T, text, db string) (*profile.Profile, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "profile.yaml")
	must.Succeed(t, os.WriteFile(path, []byte(text), 0o600))
	return profile.Load(path, func(string) string { return db })
}

// everywhere is the value of every placeholder.
type everywhere string

func (e everywhere) Value(profile.Placeholder) string { return string(e) }

func TestValuesAreEscapedForWhereTheyGo(t *testing.T) {
	p, err := load(t, `
select:
  - request: post /选 课/${student.id}?a=${student.id}&b=1
    form: {"k[]": ["${student.id}", a&b], empty: , price: "$${x}"}
  - request: POST /
    json: {s: "<${student.id}\"", list: [1, "1", 007, true, ~], nested: {}}
    headers: {x-id: "${student.id}"}
  - request: POST /${student.id}
    json: "${student.id:number}"
`+queries, "")
	must.Succeed(t, err)
	const nasty = `a/b?c&d="e`
	for _, c := range []struct {
		template    profile.Template
		value, want string
	}{
		{p.Select[0].Target, nasty, `/%E9%80%89%20%E8%AF%BE/a%2Fb%3Fc&d=%22e?a=a%2Fb%3Fc%26d%3D%22e&b=1`},
		{p.Select[0].Body, nasty, `k%5B%5D=a%2Fb%3Fc%26d%3D%22e&k%5B%5D=a%26b&empty=&price=%24%7Bx%7D`},
		{p.Select[1].Body, "\"\n", `{"s":"\u003c\"\n\"","list":[1,"1","007",true,null],"nested":{}}`},
		{p.Select[1].Headers[0].Value, nasty, nasty},
		{p.Select[1].Headers[0].Value, "a\r\nHost: b", ""},
		{p.Select[2].Target, "..", "/%2E%2E"},
		{p.Select[2].Body, "17", "17"},
		{p.Select[2].Body, "017", ""},
		{p.Select[2].Body, `1,"admin":true`, ""},
	} {
		if got, err := c.template.Expand(everywhere(c.value)); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%q gave %q and %v, want %q", c.value, got, err, c.want)
		}
	}
}

func TestTheFirstRuleThatMatchesCounts(t *testing.T) {
	p, err := load(t, `
answers:
  - {code: full, status: [400, 409], text: 已满}
  - {code: already_selected, location: 提示=again}
  - {code: not_held, regex: 'no (seat|pick)'}
  - {code: busy, json: {data: null, retry: true}}
  - {code: ok, json: {code: 0, data: {ids: ["${teacher.id}"]}}}
`+queries, "")
	must.Succeed(t, err)
	for _, c := range []struct {
		status               int
		location, body, want string
	}{
		{409, "", "名额已满", "full"}, {200, "", "名额已满", ""},
		{400, "", `{"m":"\u5df2\u6EE1"}`, "full"}, {400, "", "&#24050;&#x6ee1;", "full"},
		{400, "/?提示=again", "已满", "full"}, {302, "/?%E6%8F%90%E7%A4%BA=again", "", "already_selected"},
		{200, "", "no pick", "not_held"},
		{200, "", `{"data":null,"retry":true}`, "busy"}, {200, "", `{"retry":true}`, ""},
		{200, "", "\uFEFF" + `{"code":0,"data":{"ids":[7]}}`, "ok"}, {200, "", `{"code":0,"data":{"ids":[7,8]}}`, ""},
		{200, "", `<script>x = {"code":0,"data":{"ids":[7]}}</script>`, ""},
	} {
		got := ""
		if rule := p.Answer(&profile.Response{Status: c.status, Location: c.location, Body: c.body}, everywhere("7")); rule != nil {
			got = rule.Code.String()
		}
		if got != c.want {
			t.Errorf("%+v was read as %q", c, got)
		}
	}
}

func TestCaptures(t *testing.T) {
	p, err := load(t, `
sign_in:
  - request: GET /
    capture:
      page: {regex: 'value="([^"]+)"'}
      header: {header: x-token}
      part: {header: location, regex: 'job=(\d+)'}
      cookie: {cookie: XSRF}
`+queries, "")
	must.Succeed(t, err)
	r := &profile.Response{
		Header: http.Header{"Content-Type": {"text/html"}, "X-Token": {"t"}}, Location: "/?job=12",
		Body: `<input value="a&#43;b">`, Cookie: strings.ToLower,
	}
	for i, want := range []string{"a+b", "t", "12", "xsrf"} {
		if got := p.SignIn[0].Captures[i].From(r); got != want {
			t.Errorf("captured %q, want %q", got, want)
		}
	}
}

func TestAFileThatIsNoProfileIsNamed(t *testing.T) {
	bomb := "select:\n  - request: POST /\n    json:\n      - &a0 [1, 1]\n"
	for _, n := range "012345678" {
		bomb += "      - &a" + string(n+1) + " [" + strings.Repeat("*a"+string(n)+", ", 20) + "1]\n"
	}
	for text, want := range map[string]string{
		"":                                           "empty",
		"id,password\n":                              "must be a mapping",
		"database: a\n":                              `"teachers" is missing`,
		"database: a\ndatabase: b\n":                 `line 2: "database" is given twice`,
		"database: a\n---\ndatabase: b\n":            "one YAML document",
		"database: \xd2\xd1\xc2\xfa\n":               "UTF-8",
		"select:\n\t- request: GET /\n":              "line 2: this is not valid YAML",
		"select: [{form: {a: ${student.id}}}]":       "put quotes around",
		"select: [{form: {a: b}}]":                   "no request",
		"answers: [{code: full}]":                    "no rule has the code ok",
		"settle: 5":                                  "settle is a time",
		"seats_per_student: 0":                       "from 1 to",
		"select: [{request: POST /, json: &a [*a]}]": "more than",
		bomb:                       "more than",
		strings.Repeat("#", 2<<20): "at most 1 MB",
	} {
		if _, err := load(t, text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %q", text, err, want)
		}
	}
}

func TestAProfileSavedByNotepadReadsTheSame(t *testing.T) {
	p, err := load(t, "\uFEFF"+strings.ReplaceAll(profile.Starter, "\n", "\r\n"), "")
	if err != nil || len(p.SignIn) != 2 || len(p.Answers) != 4 {
		t.Errorf("%v: %+v", err, p)
	}
}

func TestBothQueriesSeeOneSnapshot(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		db := storetest.SQL(t, url)
		if !strings.HasPrefix(url, "mysql://") {
			storetest.Exec(t, db, "PRAGMA journal_mode = WAL")
		}
		storetest.Exec(t, db, "CREATE TABLE advisor (id INTEGER, quota INTEGER, taken INTEGER)")
		storetest.Exec(t, db, "CREATE TABLE pick (sid INTEGER, tid INTEGER)")
		storetest.Exec(t, db, "INSERT INTO advisor VALUES (1, 1000, 0)")
		p, err := load(t, queries, url)
		must.Succeed(t, err)
		const writes = 200
		var writer sync.WaitGroup
		defer writer.Wait()
		writer.Go(func() {
			for n := range writes {
				tx, err := db.Begin()
				if err == nil {
					_, first := tx.Exec("INSERT INTO pick VALUES (?, 1)", n)
					_, second := tx.Exec("UPDATE advisor SET taken = taken + 1")
					err = errors.Join(first, second, tx.Commit())
				}
				if err != nil {
					t.Error(err)
					return
				}
			}
		})
		for held := 0; held < writes && !t.Failed(); {
			tables, err := p.Read(t.Context())
			must.Succeed(t, err)
			teacher := tables.Teachers[0]
			if held = teacher.Held; teacher.Remain != teacher.Capacity-held {
				t.Fatalf("the queries saw different moments: %+v", teacher)
			}
		}
	})
}
