package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/duoselect/duoselect/selection"
)

// Searchable makes full-width and capital letters the same as the others. It drops
// invisible marks, and the space that pads a name of two characters, as in 王 芳.
func Searchable(text string) string {
	var all strings.Builder
	all.Grow(len(text))
	previous := ""
	for word := range strings.FieldsSeq(text) {
		if previous != "" && (!isOneHan(word) || !isOneHan(previous)) {
			all.WriteByte(' ')
		}
		writeFolded(&all, word)
		previous = word
	}
	return all.String()
}

// writeFolded copies common Chinese characters, which have no other form, and folds only what lies between them.
func writeFolded(out *strings.Builder, word string) {
	for word != "" {
		rest := strings.TrimLeftFunc(word, selection.IsCommonHan)
		out.WriteString(word[:len(word)-len(rest)])
		word = strings.TrimLeftFunc(rest, func(r rune) bool { return !selection.IsCommonHan(r) })
		out.WriteString(strings.ToLower(norm.NFKC.String(selection.IDKey(rest[:len(rest)-len(word)]))))
	}
}

func isOneHan(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && unicode.Is(unicode.Han, r)
}

// HasEvery reports whether each word is in the text. Both must be Searchable.
func HasEvery(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
