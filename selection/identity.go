package selection

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// IDKey is equal for spellings of one ID that differ only in case, in width, or
// in the spaces around it and the invisible marks that come with pasted text.
// It is for finding a person, and is never stored or shown.
func IDKey[ID ~string](id ID) string {
	text := string(id)
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		text = strings.Map(dropInvisible, width.Fold.String(text))
	}
	return strings.ToUpper(strings.TrimSpace(text))
}

// IsCommonHan reports whether r is a common Chinese character, which has no other case, width or form.
func IsCommonHan(r rune) bool { return '\u4e00' <= r && r <= '\u9fff' }

func dropInvisible(r rune) rune {
	if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
		return -1
	}
	return r
}

// Spellings finds stored IDs by what someone typed. It maps an IDKey to the IDs
// that have it: more than one only in a cohort from before imports refused that.
type Spellings map[string][]string

// Add makes a stored ID known.
func (s Spellings) Add(id string) {
	if key := IDKey(id); !slices.Contains(s[key], id) {
		s[key] = append(s[key], id)
	}
}

// Find returns the stored ID that is typed exactly, or else the only one with its key.
func (s Spellings) Find(typed string) (id string, found bool) {
	ids := s[IDKey(typed)]
	for _, exact := range []string{typed, strings.TrimSpace(typed)} {
		if slices.Contains(ids, exact) {
			return exact, true
		}
	}
	if len(ids) != 1 {
		return "", false
	}
	return ids[0], true
}

// NameKey is equal for spellings of a name or title that differ only in case,
// width, spacing, or the dot between the parts of a transliterated name.
func NameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("·•・‧∙.", r) {
			return -1
		}
		return dropInvisible(unicode.ToLower(r))
	}, norm.NFKC.String(name))
}

// NamesAgree reports whether a name as someone wrote it can be that on the
// roster: the same, in another order, or with a title or a middle name more or less.
func NamesAgree(written, stored string) bool {
	if written == stored || NameKey(written) == NameKey(stored) {
		return true
	}
	a, b := nameWords(written), nameWords(stored)
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(a) > 0 && !slices.ContainsFunc(a, func(word string) bool { return !slices.Contains(b, word) })
}

var honorifics = strings.NewReplacer("老师", " ", "副教授", " ", "教授", " ", "讲师", " ", "博士", " ", "同学", " ")

// nameWords drops accents, and keeps a Chinese name as one word though it be padded with spaces.
func nameWords(name string) (words []string) {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(name))
	endsInHan := false
	for _, part := range strings.FieldsFunc(honorifics.Replace(bare), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }) {
		runes := []rune(part)
		isHan := unicode.Is(unicode.Han, runes[0])
		if isHan && endsInHan && len(runes) == 1 {
			words[len(words)-1] += part
		} else {
			words = append(words, part)
		}
		endsInHan = isHan
	}
	return words
}
