package selection

import (
	"strings"
	"unicode/utf8"
)

// CheckReason trims the reason for an exception, and refuses one that cannot be kept.
func CheckReason(reason string) (string, error) {
	reason = strings.TrimSpace(reason)
	if reason == "" || !utf8.ValidString(reason) || utf8.RuneCountInString(reason) > MaxReasonLength {
		return "", Refusef("give a reason of 1 to %d characters of text; it is kept in the history", MaxReasonLength)
	}
	return reason, nil
}
