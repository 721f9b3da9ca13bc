package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

var (
	// manualBlock is a fenced block, with the file name that begins the paragraph before it, if
	// any. Or it is a row of a table: who does what to whom on their page, and the result.
	manualBlock  = regexp.MustCompile("(?m)(?:^`([^`\n]+)`.*\n\n)?^```(\\w+)\n((?s:.*?))^```$" + `|^\| ([ST]\d+) \| (.+) ([STP]\d+) \| (.+) \|$`)
	doubleQuoted = regexp.MustCompile(`"[^"]*"`)

	manualActions = map[string]selection.Action{
		"selects": selection.Select, "applies to": selection.Select, "switches to": selection.Switch, "accepts": selection.Confirm, "declines": selection.Reject,
		"选择": selection.Select, "申请": selection.Select, "改选": selection.Switch, "接收": selection.Confirm, "婉拒": selection.Reject,
	}
	manualResults = map[string]selection.Code{"done": selection.OK, "成功": selection.OK, "full": selection.Full, "已满": selection.Full}
)

// The manual's csv blocks are saved, its sh blocks are run, and each line of a text block must be
// in the output of the command before it.
func TestOfficeManual(t *testing.T) {
	for page, lang := range map[string]string{"office.md": "en", "office.zh.md": "zh"} {
		walk(t, readManual(t, page), lang)
	}
}

func TestThreeFaculties(t *testing.T) {
	for page, lang := range map[string]string{"faculties.md": "en", "faculties.zh.md": "zh"} {
		faculties := strings.Split(readManual(t, page), "\n## ")[1:]
		if len(faculties) != 3 {
			t.Fatalf("%s has %d faculties", page, len(faculties))
		}
		for _, faculty := range faculties {
			walk(t, faculty, lang)
		}
	}
}

func readManual(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
	must.Succeed(t, err)
	return string(text)
}

func walk(t *testing.T, text, lang string) {
	t.Helper()
	script := filepath.Join(t.TempDir(), lang+".txtar")
	must.Succeed(t, os.WriteFile(script, []byte(manualScript(t, text, lang)), 0o600))
	t.Run("sqlite", func(t *testing.T) {
		runScript(t, script, func() string { return filepath.Join(t.TempDir(), "cohort.db") })
	})
	t.Run("mysql", func(t *testing.T) { runScript(t, script, func() string { return need.MySQL(t) }) })
}

// decide is `decide WHO ACTION WHOM CODE`: a student's or a teacher's decision must be answered with CODE.
func decide(ts *testscript.TestScript, _ bool, args []string) {
	who, action, whom, want := args[0], selection.Action(args[1]), args[2], selection.Code(args[3])
	s, err := store.Open(context.Background(), ts.Getenv("DUOSELECT_DB"))
	ts.Check(err)
	defer s.Close()
	ts.Check(s.Update(context.Background(), func(tx *store.Tx) error {
		cmd := storetest.ByStudent(action, selection.StudentID(who), selection.TeacherID(whom))
		topic, isTopic, topicErr := tx.Topic(selection.TopicID(whom))
		record, isStudent, recordErr := tx.Record(selection.StudentID(who))
		switch {
		case !isStudent:
			cmd = storetest.ByTeacher(action, selection.TeacherID(who), selection.StudentID(whom))
		case isTopic:
			cmd.Teacher, cmd.Topic = topic.Teacher, topic.ID
		case action == selection.Switch:
			cmd.From = record.Teacher
		}
		outcomes, err := tx.Apply(cmd)
		if err == nil && outcomes[0].Code != want {
			err = fmt.Errorf("the answer is %s", outcomes[0].Code)
		}
		return errors.Join(topicErr, recordErr, err)
	}))
}

func manualScript(t *testing.T, page, lang string) string {
	t.Helper()
	page = strings.ReplaceAll(page, "2027-", fmt.Sprintf("%d-", time.Now().Year()+1)) // deadlines stay ahead
	singleQuoted := func(word string) string { return "'" + strings.ReplaceAll(word, "'", "''") + "'" }
	var script, files strings.Builder
	for _, block := range manualBlock.FindAllStringSubmatch(page, -1) {
		name, kind, body := block[1], block[2], block[3]
		if who := block[4]; who != "" {
			result := strings.FieldsFunc(block[7], unicode.IsPunct)[0]
			fmt.Fprintln(&script, "decide", who, manualActions[block[5]], block[6], manualResults[result])
		}
		if kind == "csv" {
			fmt.Fprintf(&files, "-- %s --\n%s", name, body)
			continue
		}
		for line := range strings.Lines(body) {
			if line = strings.TrimSpace(line); kind == "sh" {
				fmt.Fprintln(&script, "exec", doubleQuoted.ReplaceAllStringFunc(line, func(word string) string { return singleQuoted(word[1 : len(word)-1]) }))
			} else {
				fmt.Fprintln(&script, "stdout", singleQuoted(regexp.QuoteMeta(line)))
			}
		}
	}
	if !strings.Contains(script.String(), "round publish") {
		t.Fatal("the manual never publishes its round")
	}
	return "env DUOSELECT_LANG=" + lang + "\n" + script.String() + "exec duoselect reconcile\n" + files.String()
}
