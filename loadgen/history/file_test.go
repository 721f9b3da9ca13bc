package history_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/selection"
)

// fixture returns a history as a release wrote it. Never write these
// files again: a new format gets new ones beside them.
func fixture(t *testing.T, name string) string {
	t.Helper()
	file, err := os.Open("testdata/" + name + ".jsonl.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestHistoriesOfEveryFormatKeepTheirVerdicts(t *testing.T) {
	for name, want := range map[string]struct {
		storms  int
		verdict check.Verdict
	}{
		"format1-clean": {9, check.Clean}, "format1-naive": {1, check.Violated},
		"format2-clean": {10, check.Clean}, "format2-office": {1, check.Clean}, "format2-faults": {2, check.Clean}, "format2-naive": {2, check.Violated},
	} {
		run, err := history.Read(strings.NewReader(fixture(t, name)))
		if err != nil || len(run.Storms) != want.storms {
			t.Fatalf("%s: %v", name, err)
		}
		for _, storm := range run.Storms {
			if result := check.Storm(run.Cohort, storm, selection.English); result.Verdict != want.verdict {
				t.Errorf("%s, %s: %+v", name, storm.Name(), result)
			}
		}
	}
}

func TestAHistoryCutAnywhereIsRefused(t *testing.T) {
	whole := strings.TrimSpace(fixture(t, "format1-naive"))
	for end := range len(whole) {
		if end%97 != 0 && whole[end] != '\n' && end != len(whole)-1 {
			continue
		}
		if _, err := history.Read(strings.NewReader(whole[:end])); err == nil {
			t.Fatalf("the first %d bytes of %d passed for a history", end, len(whole))
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	whole := fixture(t, "format1-naive")
	lines := strings.SplitAfter(whole, "\n")
	for cause, text := range map[string]string{
		"newer duoselect":     strings.Replace(whole, `"version":1`, `"version":3`, 1),
		"not a storm history": "role,id,name,code\n",
		"unknown code":        strings.Replace(whole, `"code":"ok"`, `"code":"fine"`, 1),
		"unknown scenario":    strings.Replace(whole, `"scenario":"rush"`, `"scenario":"hush"`, 1),
		"out of order":        strings.Replace(whole, `"answered_ns":`, `"answered_ns":-`, 1),
		"should end here":     whole + whole,
		"damaged at line":     strings.Replace(whole, lines[5], "", 1),
	} {
		if _, err := history.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestWindowsLineEndsChangeNothing(t *testing.T) {
	whole := fixture(t, "format1-naive")
	var written [2]bytes.Buffer
	for i, text := range []string{whole, strings.ReplaceAll(whole, "\n", "\r\n") + "\r\n"} {
		run, err := history.Read(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if err := history.Write(&written[i], run); err != nil {
			t.Fatal(err)
		}
	}
	if written[0].String() != written[1].String() {
		t.Error("the two read differently")
	}
}
