package selection

import "strings"

// MaskID hides at least half of a number, from its middle, for a page that anyone can read.
func MaskID[ID ~string](id ID) string {
	const shownAtEachEnd = 4 // as a fraction of the whole
	letters := []rune(string(id))
	shown := len(letters) / shownAtEachEnd
	return string(letters[:shown]) + strings.Repeat("*", len(letters)-2*shown) + string(letters[len(letters)-shown:])
}

// PublishedBy reports whether the record's seat is among the results once the round with
// that ID was published. A seat that was given or moved after it is not, even if it is confirmed.
func (r Record) PublishedBy(lastPublished int64) bool {
	return lastPublished > 0 && r.State == Confirmed && r.Round <= lastPublished
}
