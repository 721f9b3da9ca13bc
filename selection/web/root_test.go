package web

import (
	"io/fs"
	"regexp"
	"testing"
)

// A bare path works on a server with one cohort, so no other test of a new page would notice it.
func TestEveryPathInATemplateOrScriptBeginsWithTheSitesRoot(t *testing.T) {
	bare := map[string]*regexp.Regexp{
		"templates/*.html": regexp.MustCompile(`\b(href|action|formaction|src)="(/|\{\{\$?\.(Path|Page|Preview)\}\})[^"]*`),
		"static/*.js":      regexp.MustCompile("[\"`]/(api|office|student|teacher|sign-in|sso)\\b.*|(assign|replace)\\(\"/\""),
		"static/*.css":     regexp.MustCompile(`url\("?/.*`),
	}
	for glob, pattern := range bare {
		for _, name := range must(fs.Glob(files, glob)) {
			for _, found := range pattern.FindAll(must(files.ReadFile(name)), -1) {
				t.Errorf("%s: put {{root}}, or ${siteRoot} in a script, before the path in %s", name, found)
			}
		}
	}
}
