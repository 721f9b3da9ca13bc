package catalog_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection/internal/catalog"
	"github.com/duoselect/duoselect/testenv/must"
)

// namesACommand matches a flag, anything in backquotes, or the program with one of its commands.
var namesACommand = regexp.MustCompile("(^|[^a-z-])--[a-z]|`|duoselect (seed|codes|round|choices|place|assign|reconcile)")

// Only a terminal, a log or an alert shows the messages of these files, unless they are in shownOnPages.
var (
	terminalOnly = []string{
		"cmd/", "loadgen/", "testenv/", "reconcile/foreign/", "reconcile/repair/", "reconcile/watch/",
		"selection/guard/", "selection/notify/", "selection/site/", "selection/store/", "selection/strategy.go",
	}
	shownOnPages = []string{"selection/store/write_apply.go", "selection/store/mysql_support.go"}
	// terminalMessages stand among those of the pages, but only the reconcile command gives them.
	terminalMessages = []string{"unhandled messages in the outbox", "there is no student %q: give the ID"}
)

func TestNoMessageOfAPageNamesACommand(t *testing.T) {
	root, err := filepath.Abs(moduleRoot)
	must.Succeed(t, err)
	uses := slices.DeleteFunc(findUses(t), func(u use) bool {
		file := strings.TrimPrefix(filepath.ToSlash(u.at), filepath.ToSlash(root)+"/")
		return (hasAnyPrefix(file, terminalOnly) && !hasAnyPrefix(file, shownOnPages)) || hasAnyPrefix(u.key, terminalMessages)
	})
	if len(uses) < 100 {
		t.Fatalf("only %d messages were looked at", len(uses))
	}
	for _, u := range uses {
		for _, lang := range catalog.Shipped.Languages {
			if words := catalog.Shipped.Sprintf(lang, u.key); namesACommand.MatchString(words) {
				t.Errorf("%s: %q names a command or a flag; pass a selection.NextStep as an argument", u.at, words)
			}
		}
	}
}

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
