package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/testenv/need"
)

var (
	// manualBlock is a fenced block, with the file name that begins the paragraph before it, if any.
	manualBlock  = regexp.MustCompile("(?m)(?:^`([^`\n]+)`.*\n\n)?^```(\\w+)\n((?s:.*?))^```$")
	doubleQuoted = regexp.MustCompile(`"[^"]*"`)
)

// The manual's csv blocks are saved, its sh blocks are run, and each line of a text block must be
// in the output of the command before it.
func TestOfficeManual(t *testing.T) {
	for page, lang := range map[string]string{"office.md": "en", "office.zh.md": "zh"} {
		text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
		if err != nil {
			t.Fatal(err)
		}
		script := filepath.Join(t.TempDir(), lang+".txtar")
		if err := os.WriteFile(script, []byte(manualScript(t, string(text), lang)), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Run("sqlite", func(t *testing.T) {
			runScript(t, script, func() string { return filepath.Join(t.TempDir(), "cohort.db") })
		})
		t.Run("mysql", func(t *testing.T) { runScript(t, script, func() string { return need.MySQL(t) }) })
	}
}

func manualScript(t *testing.T, page, lang string) string {
	t.Helper()
	page = strings.ReplaceAll(page, "2027-", fmt.Sprintf("%d-", time.Now().Year()+1)) // deadlines stay ahead
	singleQuoted := func(word string) string { return "'" + strings.ReplaceAll(word, "'", "''") + "'" }
	var script, files strings.Builder
	for _, block := range manualBlock.FindAllStringSubmatch(page, -1) {
		name, kind, body := block[1], block[2], block[3]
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
