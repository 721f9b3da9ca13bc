package catalog_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/duoselect/duoselect/selection/internal/catalog"
)

func TestEveryMessageIsTranslatedWithTheSameArguments(t *testing.T) {
	t.Parallel()
	used := map[string]bool{}
	for _, use := range findUses(t) {
		used[use.key] = true
		if want := len(verbs(catalog.English(use.key))); use.args != unknownArgs && use.args != want {
			t.Errorf("%s: %q takes %d arguments and is given %d", use.at, use.key, want, use.args)
		}
	}
	if len(used) < 100 {
		t.Fatalf("only %d messages were found in the source", len(used))
	}
	for _, lang := range catalog.Shipped.Languages[1:] {
		translations, err := catalog.Read(os.DirFS("."), lang)
		if err != nil {
			t.Fatal(err)
		}
		for _, key := range slices.Sorted(maps.Keys(used)) {
			translation, ok := translations[key]
			switch {
			case !ok:
				t.Errorf("%s.json lacks %q", lang, key)
			case !maps.Equal(verbs(catalog.English(key)), verbs(translation)), !slices.Equal(names(key), names(translation)):
				t.Errorf("%s.json: %q has other arguments than %q", lang, translation, key)
			default:
				printsAsWritten(t, lang, key, translation)
			}
		}
		for key := range translations {
			if !used[key] {
				t.Errorf("%s.json has %q, which nothing uses", lang, key)
			}
		}
	}
}

// printsAsWritten catches text that the library takes for its own syntax, such as ${name}.
func printsAsWritten(t *testing.T, lang, key, translation string) {
	t.Helper()
	samples := map[byte]any{'d': 12345, 'c': 'c', 'x': 255, 'f': 1234.5, 'g': 1234.5, 't': true}
	var args []any
	for n, kinds := 1, verbs(translation); n <= len(kinds); n++ {
		sample, ok := samples[kinds[n]]
		if !ok {
			sample = "text" + strconv.Itoa(n)
		}
		args = append(args, sample)
	}
	want := fmt.Sprintf(wrapping.ReplaceAllString(translation, "${1}v"), args...)
	if got := catalog.Shipped.Sprintf(lang, key, args...); got != want {
		t.Errorf("%s.json: %q prints as %q", lang, translation, got)
	}
}

var (
	verb     = regexp.MustCompile(`%[-+# 0]*(?:\[(\d+)\])?\d*(?:\.\d*)?(?:\[(\d+)\])?(.?)`)
	wrapping = regexp.MustCompile(`(%(?:\[\d+\])?)w`)
	name     = regexp.MustCompile(`\{[a-z_]+\}`)
)

// verbs gives the verb of each argument, counted from 1. All verbs for text count as one.
func verbs(format string) map[int]byte {
	kinds, n := map[int]byte{}, 0
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		kind := (match[3] + "?")[0]
		switch kind {
		case '%':
			continue
		case 'q', 'v', 'w':
			kind = 's'
		}
		n++
		if index, err := strconv.Atoi(match[1] + match[2]); err == nil {
			n = index
		}
		kinds[n] = kind
	}
	return kinds
}

// names gives the {placeholders} that scripts and history lines fill in.
func names(format string) []string {
	return slices.Compact(slices.Sorted(slices.Values(name.FindAllString(format, -1))))
}

func TestAThirdLanguageIsOneFile(t *testing.T) {
	t.Parallel()
	c := catalog.New(fstest.MapFS{
		"fr.json": {Data: []byte(`{"%s has %d seats": "%[2]d places chez %[1]s", "Open ## a button": "Ouvrir"}`)},
		"zh.json": {Data: []byte(`{}`)},
	})
	for got, want := range map[string]string{
		c.Sprintf("fr", "%s has %d seats", "T1", 12000): "12000 places chez T1",
		c.Sprintf("fr", "Open ## a button"):             "Ouvrir",
		c.Sprintf("en", "Open ## a button"):             "Open",
		c.Sprintf("de", "%s has %d seats", "T1", 2):     "T1 has 2 seats",
		c.Match("fr-CA,en;q=0.5"):                       "fr",
		c.Match("zh-TW"):                                "zh",
		c.Match("de"):                                   "en",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
