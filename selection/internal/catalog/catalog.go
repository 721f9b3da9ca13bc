// Package catalog holds the translations of every message: one JSON file for
// each language, named by its tag and keyed by the English wording.
package catalog

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"
)

// Source is the language that the code is written in. It needs no file.
const Source = "en"

// noteMark begins a note to translators, which tells apart two messages that
// are the same in English. The note is never shown.
const noteMark = " ## "

//go:embed *.json
var files embed.FS

// Catalog is a set of languages.
type Catalog struct {
	// Languages are their tags, with Source first.
	Languages []string
	printers  map[string]func() *message.Printer
	matcher   func() language.Matcher
	// constants keeps the messages without arguments, one of which is in every answer of a rush.
	constants sync.Map
}

// Shipped has the languages that are built into the program.
var Shipped = New(files)

// New has a language for each JSON file in dir. A file is read when its
// language is first used, so that a command starts no slower for it.
func New(dir fs.FS) *Catalog {
	c := &Catalog{
		Languages: []string{Source},
		printers:  map[string]func() *message.Printer{Source: sync.OnceValue(func() *message.Printer { return newPrinter(Source, nil) })},
	}
	for _, name := range must(fs.Glob(dir, "*.json")) {
		lang := strings.TrimSuffix(name, ".json")
		c.Languages = append(c.Languages, lang)
		c.printers[lang] = sync.OnceValue(func() *message.Printer { return newPrinter(lang, must(Read(dir, lang))) })
	}
	c.matcher = sync.OnceValue(func() language.Matcher {
		tags := make([]language.Tag, len(c.Languages))
		for i, lang := range c.Languages {
			tags[i] = language.MustParse(lang)
		}
		return language.NewMatcher(tags)
	})
	return c
}

// Read returns one language's translations by their English wording.
func Read(dir fs.FS, lang string) (translations map[string]string, err error) {
	data, err := fs.ReadFile(dir, lang+".json")
	if err != nil {
		return nil, err
	}
	return translations, json.Unmarshal(data, &translations)
}

func newPrinter(lang string, translations map[string]string) *message.Printer {
	tag, builder := language.MustParse(lang), catalog.NewBuilder()
	for english, translation := range translations {
		if err := builder.SetString(tag, english, translation); err != nil {
			panic(fmt.Errorf("the %s translation of %q: %w", lang, english, err))
		}
	}
	return message.NewPrinter(tag, message.Catalog(builder))
}

// must is for the built-in files, which a test has read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// English is a message's key without its note to translators.
func English(key string) string {
	english, _, _ := strings.Cut(key, noteMark)
	return english
}

// Sprintf formats a message in lang, or in English if there is no such language.
func (c *Catalog) Sprintf(lang, key string, args ...any) string {
	if _, ok := c.printers[lang]; !ok {
		lang = Source
	}
	if len(args) > 0 {
		return c.format(lang, key, args)
	}
	worded, ok := c.constants.Load(constant{lang, key})
	if !ok {
		worded, _ = c.constants.LoadOrStore(constant{lang, key}, c.format(lang, key, nil))
	}
	return worded.(string)
}

type constant struct{ lang, key string }

func (c *Catalog) format(lang, key string, args []any) string {
	wrapped := make([]any, len(args))
	for i, arg := range args {
		wrapped[i] = asFmt{arg}
	}
	return c.printers[lang]().Sprintf(message.Key(key, English(key)), wrapped...)
}

// asFmt prints a value as package fmt does. The printer would group digits,
// which is wrong for seeds, versions, years and row numbers.
type asFmt struct{ value any }

func (a asFmt) Format(out fmt.State, verb rune) {
	if verb == 'w' {
		verb = 'v'
	}
	_, _ = fmt.Fprintf(out, fmt.FormatString(out, verb), a.value) // it writes to memory
}

// Match picks the language that best suits a locale or an Accept-Language header.
func (c *Catalog) Match(preferences string) string {
	const enough = 128 // parsing grows faster than the text
	_, index := language.MatchStrings(c.matcher(), preferences[:min(len(preferences), enough)])
	return c.Languages[index]
}
