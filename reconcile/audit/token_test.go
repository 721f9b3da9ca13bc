package audit_test

import (
	"testing"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

func TestFindingsTellApartTokensOfOneMillisecond(t *testing.T) {
	// A token's ID is six bytes of time and then random bytes.
	first := selection.TokenID{1, 163, 40, 7, 9, 2, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20}
	second := selection.TokenID{1, 163, 40, 7, 9, 2, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30}
	findings := audit.Audit(&audit.Snapshot{RepeatedTokens: []store.RepeatedToken{
		{Token: first, Student: "S1", Times: 2}, {Token: second, Student: "S1", Times: 2},
	}}).Findings
	if len(findings) != 2 || findings[0].Message().String() == findings[1].Message().String() {
		t.Errorf("two tokens gave %v", findings)
	}
}
