package selection_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/duoselect/duoselect/selection"
)

func TestANextStepIsACommandInATerminalAndALabelOnAPage(t *testing.T) {
	for _, test := range []struct {
		step                    selection.NextStep
		english, chinese, paged string
	}{
		{selection.NextCreateRanked, "`duoselect round create NAME --mode ranked`", "`duoselect round create 名称 --mode ranked`", "“Create a round”"},
		{selection.NextSheet, "--sheet", "--sheet", "“Sheet”"},
		{selection.NextColumn.With("id=HEADER"), "--column id=HEADER", "--column id=表头", "“Headers, a line each” (id=HEADER)"},
	} {
		text := selection.Textf("%s", test.step)
		got := []string{text.String(), text.In(selection.Chinese), text.OnPage(selection.English)}
		if !slices.Equal(got, []string{test.english, test.chinese, test.paged}) {
			t.Errorf("%s is worded %q", test.step, got)
		}
	}
}

func TestNextStepsPassThroughWhatQuotesThem(t *testing.T) {
	lines := selection.Lines([]selection.Text{selection.Textf("%s", selection.NextClose), selection.Textf("%s %s", selection.NextClose, selection.NextSheet)})
	refusal, _ := errors.AsType[*selection.Refusal](selection.Refusef("%w", selection.Refusef("%s", lines)))
	if got := refusal.Text.OnPage(selection.English); got != "“Close to students now”\n“Close to students now” “Sheet”" {
		t.Errorf("a page would say %q", got)
	}
	if got := refusal.Text.Buttons(); !slices.Equal(got, []selection.NextStep{selection.NextClose}) {
		t.Errorf("a page would offer %v", got)
	}
}
