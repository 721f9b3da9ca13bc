package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
)

// templates has the whole set once for each language.
type templates map[selection.Lang]*template.Template

func parseTemplates(a assets) templates {
	set := templates{}
	for _, lang := range []selection.Lang{selection.English, selection.Chinese} {
		set[lang] = must(template.New("").Funcs(templateFuncs(a, lang)).ParseFS(files, "templates/*.html"))
	}
	return set
}

func templateFuncs(a assets, lang selection.Lang) template.FuncMap {
	return template.FuncMap{
		"t":   func(en, zh string, args ...any) string { return fmt.Sprintf(text(en, zh).In(lang), args...) },
		"say": func(phrase interface{ In(selection.Lang) string }) string { return phrase.In(lang) },
		"names": func(teachers []selection.Teacher) string {
			names := make([]string, len(teachers))
			for i, teacher := range teachers {
				names[i] = teacher.Name
			}
			return strings.Join(names, text(", ", "、").In(lang))
		},
		"json": func(value scriptStanding) (string, error) {
			data, err := json.Marshal(value)
			return string(data), err
		},
		"static":  func(name string) string { return a.folder + name },
		"add":     func(a, b int) int { return a + b },
		"initial": func(name string) string { return fmt.Sprintf("%.1s", name) },
		"tone":    func(state selection.State) string { return stateTones[state] },
		"percent": func(part, whole int) string {
			return fmt.Sprintf("%.2f%%", 100*float64(max(part, 0))/float64(max(whole, 1)))
		},
		"during": during,
		"grade":  grade,
		"shown":  func(i int) bool { return i < mostRows },
		"beyond": func(all int) int { return max(all-mostRows, 0) },
	}
}

// mostRows is how much of a long list a page shows. It says how many more there are.
const mostRows = 200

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

// screen is one kind of page. Its template has that name, and the part that a
// script asks for has the name with " live" after it.
type screen struct {
	name    string
	Heading selection.Text
	Script  string
}

type tab struct {
	Path string
	Name selection.Text
}

var tabsOf = map[selection.Role][]tab{
	selection.RoleStudent: {{"/student", text("Choose", "选择导师")}, {"/student/history", text("My history", "我的记录")}},
	selection.RoleTeacher: {{"/teacher", text("My students", "我的学生")}},
	selection.RoleOffice: {
		{"/office", text("Overview", "总览")},
		{"/office/round", text("Round", "轮次")},
		{"/office/people", text("People", "师生")},
		{"/office/rosters", text("Rosters", "名单")},
		{"/office/codes", text("Codes", "访问码")},
	},
}

// page is what a template is given.
type page[Body any] struct {
	screen
	Title  selection.Text
	Cohort selection.Cohort
	Now    time.Time // in the cohort's zone
	Reader selection.Actor
	// Path is this page's, and OtherLanguage its address in the other language.
	Path, OtherLanguage string
	Body                Body
}

func (p page[Body]) Tabs() []tab { return tabsOf[p.Reader.Role] }

func (p page[Body]) Phase() selection.Phase { return p.Cohort.Round.Phase(p.Now) }

// ReaderKey lets an open page notice that the cookie has become someone else's.
func (p page[Body]) ReaderKey() string {
	return url.PathEscape(p.Cohort.ID + "/" + string(p.Reader.Role) + "/" + p.Reader.ID)
}

// When words a moment in the cohort's zone.
func (p page[Body]) When(at time.Time) string {
	at = at.In(p.Now.Location())
	const secondsInHour = 3600
	if _, offset := at.Zone(); offset != 0 {
		return fmt.Sprintf("%s UTC%+g", at.Format(time.DateTime), float64(offset)/secondsInHour)
	}
	return at.Format(time.DateTime) + " UTC"
}

func render[Body any](v *visit, s screen, body Body) error {
	zone, err := zoneNamed(v.cohort.Zone)
	if err != nil {
		return err
	}
	data := page[Body]{
		screen: s, Title: text("Thesis advisor selection", "毕业论文导师双选"), Cohort: v.cohort, Now: time.Now().In(zone), Reader: v.reader, Body: body,
		Path: pathOf(v.request), OtherLanguage: "?" + v.queryWith("lang", text("zh", "en").In(v.lang)),
	}
	if v.Title != "" {
		data.Title = text(v.Title, v.Title)
	}
	name, header := s.name, &v.request.Response.Header
	if v.wantsPart() {
		name += " live"
		header.Set("X-Reader", data.ReaderKey())
		header.Set("X-Now", strconv.FormatInt(data.Now.UnixMilli(), 10))
	}
	var html bytes.Buffer
	if err := v.templates[v.lang].ExecuteTemplate(&html, name, data); err != nil {
		return err
	}
	header.SetContentType("text/html; charset=utf-8")
	header.Set(fasthttp.HeaderVary, fasthttp.HeaderAcceptEncoding)
	if !v.request.Request.Header.HasAcceptEncoding("gzip") {
		v.request.SetBody(html.Bytes())
		return nil
	}
	header.SetContentEncoding("gzip")
	v.request.SetBody(fasthttp.AppendGzipBytesLevel(nil, html.Bytes(), fasthttp.CompressBestSpeed))
	return nil
}

// zones has each zone met so far, since loading one reads a file.
var zones sync.Map

func zoneNamed(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}
