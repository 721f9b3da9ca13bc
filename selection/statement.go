package selection

import "unicode/utf8"

// MaxStatementLength is in characters.
const MaxStatementLength = 2000

// CheckStatement tidies what a student writes to teachers, or refuses it. An empty one is no statement.
func CheckStatement(text string) (string, error) {
	text = tidyText(text)
	if length := utf8.RuneCountInString(text); length > MaxStatementLength {
		return "", Refusef("A statement can have at most %d characters, and this one has %d. Shorten it and save again.", MaxStatementLength, length)
	}
	return text, nil
}
