package web

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/server"
)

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
	selection.RoleStudent: {{"/student", selection.Textf("Choose")}, {"/student/statement", selection.Textf("My statement")}, {"/student/history", selection.Textf("My history")}},
	selection.RoleTeacher: {{"/teacher", selection.Textf("My students")}, {"/teacher/topics", selection.Textf("My topics")}, {"/teacher/profile", selection.Textf("My profile")}},
	selection.RoleOffice: {
		{"/office", selection.Textf("Overview")},
		{"/office/round", selection.Textf("Round")},
		{"/office/people", selection.Textf("People")},
		{"/office/topics", selection.Textf("Topics ## a page")},
		{"/office/rosters", selection.Textf("Rosters")},
		{"/office/codes", selection.Textf("Codes")},
		{"/office/mail", selection.Textf("Mail")},
		{"/office/print", selection.Textf("Print ## a page")},
		{"/office/staff", selection.Textf("Staff")},
		{"/office/log", selection.Textf("Log")},
	},
}

// page is what a template is given.
type page[Body any] struct {
	screen
	Title  selection.Text
	Cohort selection.Cohort
	Now    time.Time // in the cohort's zone
	Reader selection.Actor
	// Path is this page's.
	Path string
	// Translations are this page in each other language.
	Translations []translation
	Lists        officeLists
	Body         Body
}

func (p page[Body]) Tabs() []tab { return tabsOf[p.Reader.Role] }

func (p page[Body]) Phase() selection.Phase { return p.Cohort.Round.Phase(p.Now) }

// ReaderKey lets an open page notice that the cookie has become someone else's.
func (p page[Body]) ReaderKey() string { return server.ReaderKey(p.Cohort.ID, p.Reader) }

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
		screen: s, Title: selection.Textf("Thesis advisor selection"), Cohort: v.cohort, Now: time.Now().In(zone), Reader: v.reader, Body: body,
		Path: v.pathOf(v.request), Translations: v.translations(), Lists: officeLists{v},
	}
	if title := v.title(); title != "" {
		data.Title = selection.Verbatim(title)
	}
	name, header := s.name, &v.request.Response.Header
	if v.wantsPart() {
		name += " live"
		header.Set(server.HeaderReader, data.ReaderKey())
		header.Set("X-Now", strconv.FormatInt(data.Now.UnixMilli(), 10))
	}
	var html bytes.Buffer
	if err := v.templates[v.lang]().ExecuteTemplate(&html, name, data); err != nil {
		return err
	}
	if list := v.listDownload; list != nil {
		v.listDownload = nil // a failure is rendered too
		return v.download(list.name, list.table)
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

// title is the server's, or else the cohort's own, or else its name. It may be empty.
func (v *visit) title() string { return cmp.Or(v.Title, v.cohort.Title, v.Name) }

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
