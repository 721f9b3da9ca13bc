package render

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"time"
)

// JUnitStatus is how one check ended.
type JUnitStatus int

// The ways a check can end. Errored is a check that reached no verdict.
const (
	JUnitPassed JUnitStatus = iota
	JUnitFailed
	JUnitErrored
	JUnitSkipped
)

// JUnitCase is one check. Message is the line that a CI system shows in its
// list, and Detail the text that it shows on a click.
type JUnitCase struct {
	Name    string
	Status  JUnitStatus
	Message string
	Detail  string
	Took    time.Duration
}

// JUnitSuite is a named group of checks.
type JUnitSuite struct {
	Name  string
	Took  time.Duration
	Cases []JUnitCase
}

// JUnit writes suites as the XML that CI systems read.
func JUnit(w io.Writer, suites ...JUnitSuite) error {
	var report junitReport
	for _, suite := range suites {
		out := junitSuite{Name: suite.Name, Time: junitTime(suite.Took)}
		for _, c := range suite.Cases {
			out.Cases = append(out.Cases, c.element(suite.Name))
			out.count(c.Status)
			report.count(c.Status)
		}
		report.Suites = append(report.Suites, out)
	}
	body, err := xml.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, body)
	return err
}

func (c JUnitCase) element(suite string) junitCase {
	out := junitCase{Name: c.Name, Class: suite, Time: junitTime(c.Took)}
	reason := &junitReason{Message: c.Message, Detail: c.Detail}
	switch c.Status {
	case JUnitPassed:
		out.Output = c.Detail
	case JUnitFailed:
		out.Failure = reason
	case JUnitErrored:
		out.Error = reason
	case JUnitSkipped:
		out.Skipped = reason
	}
	return out
}

func junitTime(d time.Duration) string {
	return strconv.FormatFloat(d.Seconds(), 'f', 3, 64)
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

func (c *junitCounts) count(status JUnitStatus) {
	c.Tests++
	switch status {
	case JUnitFailed:
		c.Failures++
	case JUnitErrored:
		c.Errors++
	case JUnitSkipped:
		c.Skipped++
	case JUnitPassed:
	}
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Time  string      `xml:"time,attr"`
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Time    string       `xml:"time,attr"`
	Failure *junitReason `xml:"failure"`
	Error   *junitReason `xml:"error"`
	Skipped *junitReason `xml:"skipped"`
	Output  string       `xml:"system-out,omitempty"`
}

type junitReason struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}
