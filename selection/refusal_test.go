package selection_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/duoselect/duoselect/selection"
)

func TestExplainKeepsEveryPartOfAnError(t *testing.T) {
	full, closed := selection.Refusef("%w", selection.Refusef("Full")), selection.Refusef("Done.")
	for _, test := range []struct {
		err    error
		en, zh string
	}{
		{selection.Refusef("Note: %s", full), "Note: Full", "注意：已满"},
		{selection.Refusef("Note: %s", io.EOF), "Note: EOF", "注意：EOF"},
		{fmt.Errorf("after 3 steps: %w; try again", full), "after 3 steps: Full; try again", "after 3 steps: 已满; try again"},
		{errors.Join(full, io.EOF, closed, full), "Full\nEOF\nDone.\nFull", "已满\nEOF\n操作成功。\n已满"},
		{selection.Refusef("Note: %s", fmt.Errorf("row 2: %w", errors.Join(full, closed))), "Note: row 2: Full\nDone.", "注意：row 2: 已满\n操作成功。"},
	} {
		if en, zh := selection.Explain(test.err, selection.English), selection.Explain(test.err, selection.Chinese); en != test.en || zh != test.zh {
			t.Errorf("got %q and %q, want %q and %q", en, zh, test.en, test.zh)
		}
	}
	if got := selection.Textf("Note: %s", full).In(selection.Chinese); got != "注意：已满" {
		t.Errorf("an error in a Text reads %q", got)
	}
}

func TestRefusalWrapsItsCauseButShowsNoFailureOnAPage(t *testing.T) {
	full := selection.Refusef("full")
	for _, test := range []struct {
		cause error
		shown string
	}{
		{full, "stopped: full"},
		{io.EOF, ""},
		{errors.Join(full, io.EOF), "full"},
		{fmt.Errorf("in /srv/cohort.db: %w", full), "full"},
	} {
		err, shown := selection.Refusef("stopped: %w", test.cause), ""
		if refusal, ok := errors.AsType[*selection.Refusal](err); ok {
			shown = refusal.Text.String()
		}
		if !errors.Is(err, test.cause) || shown != test.shown {
			t.Errorf("%q: wraps its cause: %v; a page would show %q, want %q", err, errors.Is(err, test.cause), shown, test.shown)
		}
	}
}
