package render

import (
	"strings"
	"testing"
	"time"
)

func TestJUnitCountsAndEscapes(t *testing.T) {
	var out strings.Builder
	err := JUnit(&out,
		JUnitSuite{Name: "audit", Took: 1500 * time.Millisecond, Cases: []JUnitCase{
			{Name: "drift", Status: JUnitFailed, Message: `王 "<b>"`, Detail: "a]]>b\x1b"},
			{Name: "duplicate", Detail: "5 checked"},
		}},
		JUnitSuite{Name: "storm", Cases: []JUnitCase{
			{Name: "rush", Status: JUnitErrored, Message: "no verdict"},
			{Name: "deadline", Status: JUnitSkipped, Message: "left out"},
		}})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`<testsuites tests="4" failures="1" errors="1" skipped="1">`,
		`<testsuite name="audit" tests="2" failures="1" errors="0" skipped="0" time="1.500">`,
		"<failure message=\"王 &#34;&lt;b&gt;&#34;\">a]]&gt;b\uFFFD</failure>",
		`<system-out>5 checked</system-out>`,
		`<error message="no verdict">`,
		`<skipped message="left out">`,
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("missing %s in\n%s", want, &out)
		}
	}
}
