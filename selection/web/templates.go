package web

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/duoselect/duoselect/selection"
)

// templates has the whole set once for each language. A set is parsed at its first
// use, since it takes about a megabyte and most of a server's cohorts are idle.
type templates map[selection.Lang]func() *template.Template

func parseTemplates(a assets, root string) templates {
	set := templates{}
	for _, lang := range selection.Languages() {
		set[lang] = sync.OnceValue(func() *template.Template {
			return must(template.New("").Funcs(templateFuncs(a, root, lang)).ParseFS(files, "templates/*.html"))
		})
	}
	return set
}

func templateFuncs(a assets, root string, lang selection.Lang) template.FuncMap {
	return template.FuncMap{
		"t": func(phrase selection.Phrase, args ...any) string {
			return selection.Textf(phrase, args...).OnPage(lang)
		},
		"say":     func(phrase selection.Wording) string { return onPage(phrase, lang) },
		"langTag": func() string { return languageTag.In(lang) },
		"who":     func(name string, id any) string { return who(name, fmt.Sprint(id)).In(lang) },
		"root":    func() string { return root },
		"static":  func(name string) string { return root + a.folder + name },
		"add":     func(a, b int) int { return a + b },
		"initial": func(name string) string { return fmt.Sprintf("%.1s", name) },
		"tone":    func(state selection.State) string { return stateTones[state] },
		"percent": func(part, whole int) string {
			return fmt.Sprintf("%.2f%%", 100*float64(max(part, 0))/float64(max(whole, 1)))
		},
		"during": during,
		"grade":  grade,
	}
}

// who names a person so that a namesake cannot be taken for them.
func who[ID ~string](name string, id ID) selection.Text {
	if name == "" || name == string(id) {
		return selection.Verbatim(string(id))
	}
	return selection.Textf("%s (%s) ## a name and its ID", name, string(id))
}

// onPage words a message so that it names no command or flag.
func onPage(message selection.Wording, lang selection.Lang) string {
	if advice, ok := message.(interface{ OnPage(selection.Lang) string }); ok {
		return advice.OnPage(lang)
	}
	return message.In(lang)
}

func grade(average *float64) string {
	if average == nil {
		return "–"
	}
	return strconv.FormatFloat(*average, 'f', 2, 64)
}

var stateTones = map[selection.State]string{
	selection.Init: "plain", selection.Selecting: "info", selection.Selected: "info", selection.Confirmed: "good",
}

// during marks an element as belonging to some phases, which a template names.
func during(now selection.Phase, phases string) template.HTMLAttr {
	attributes := `data-during="` + template.HTMLEscapeString(phases) + `"`
	if !slices.Contains(strings.Fields(phases), string(now)) {
		attributes += " hidden"
	}
	return template.HTMLAttr(attributes)
}
