package selection_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/duoselect/duoselect/selection"
)

func TestExplainKeepsEveryPartOfAnError(t *testing.T) {
	full, closed := selection.Refusef("full", "已满"), selection.Refusef("closed", "已截止")
	for _, test := range []struct {
		err    error
		en, zh string
	}{
		{selection.Refusef("step %d: %w", "第 %d 步：%w", 3, full), "step 3: full", "第 3 步：已满"},
		{selection.Refusef("%s: %v", "%[2]v（%[1]s）", "T1", full), "T1: full", "已满（T1）"},
		{selection.Refusef("cannot read: %w", "无法读取：%w", io.EOF), "cannot read: EOF", "无法读取：EOF"},
		{fmt.Errorf("after 3 steps: %w; try again", full), "after 3 steps: full; try again", "after 3 steps: 已满; try again"},
		{errors.Join(full, io.EOF, closed, full), "full\nEOF\nclosed\nfull", "已满\nEOF\n已截止\n已满"},
		{selection.Refusef("stopped: %w", "已停止：%w", fmt.Errorf("row 2: %w", errors.Join(full, closed))),
			"stopped: row 2: full\nclosed", "已停止：row 2: 已满\n已截止"},
	} {
		if got := selection.InBoth(func(lang selection.Lang) string { return selection.Explain(test.err, lang) }); got.EN != test.en || got.ZH != test.zh {
			t.Errorf("got %q, want %q and %q", got, test.en, test.zh)
		}
	}
	if got := selection.Textf("because: %v", "原因：%v", full).ZH; got != "原因：已满" {
		t.Errorf("an error in a Text reads %q", got)
	}
}

func TestRefusalWrapsItsCauseButShowsNoFailureOnAPage(t *testing.T) {
	full := selection.Refusef("full", "已满")
	for _, test := range []struct {
		cause error
		shown string
	}{
		{full, "stopped: full"},
		{io.EOF, ""},
		{errors.Join(full, io.EOF), "full"},
		{fmt.Errorf("in /srv/cohort.db: %w", full), "full"},
	} {
		err, shown := selection.Refusef("stopped: %w", "已停止：%w", test.cause), ""
		if refusal, ok := errors.AsType[*selection.Refusal](err); ok {
			shown = refusal.Text.EN
		}
		if !errors.Is(err, test.cause) || shown != test.shown {
			t.Errorf("%q: wraps its cause: %v; a page would show %q, want %q", err, errors.Is(err, test.cause), shown, test.shown)
		}
	}
}
