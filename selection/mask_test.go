package selection_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
)

func TestMaskHidesAtLeastHalfOfANumber(t *testing.T) {
	for id, want := range map[string]string{"7": "*", "007": "***", "1234": "1**4", "2023010101": "20******01", "202301010199": "202******199", "甲乙丙丁": "甲**丁"} {
		if got := selection.MaskID(id); got != want {
			t.Errorf("%s is masked as %s, want %s", id, got, want)
		}
	}
}
