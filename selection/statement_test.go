package selection

import (
	"strings"
	"testing"
)

func TestAStatementIsTidiedAndCountedInCharacters(t *testing.T) {
	longest := strings.Repeat("字", MaxStatementLength-2) + "\n完"
	if got, err := CheckStatement(" \x00" + strings.ReplaceAll(longest, "\n", "\r\n") + "\n"); got != longest || err != nil {
		t.Errorf("the longest statement became %d bytes, with error %v", len(got), err)
	}
	if _, err := CheckStatement(longest + "。"); err == nil || !strings.Contains(err.Error(), "2001") {
		t.Errorf("one character more gives %v", err)
	}
}
