package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/loadgen/profile"
	"github.com/duoselect/duoselect/selection"
)

const mask = "***"

// An Entry is one request or query of a trial.
type Entry struct {
	// Name is the action or query, and Line its place in the profile.
	Name     string   `json:"name"`
	Line     int      `json:"line"`
	Sent     []string `json:"sent"`
	Received []string `json:"received,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// A transcript collects entries and the secrets in them. Storms have none: a nil one does nothing.
type transcript struct {
	lang    selection.Lang
	entries []Entry
	secrets []string
}

func (t *transcript) last() *Entry { return &t.entries[len(t.entries)-1] }

func (t *transcript) begin(name string, at profile.Line) {
	if t != nil {
		t.entries = append(t.entries, Entry{Name: name, Line: at.Number})
	}
}

func (t *transcript) note(phrase selection.Phrase, args ...any) {
	if t != nil {
		t.last().Notes = append(t.last().Notes, selection.Textf(phrase, args...).In(t.lang))
	}
}

func (t *transcript) captured(name, value string) {
	if t != nil {
		t.hide(value)
		t.note("captured %s (%d characters)", name, len([]rune(value)))
	}
}

// sent starts a new entry for a redirect, and keeps only the last poll.
func (t *transcript) sent(r *http.Request, body string) {
	if t == nil {
		return
	}
	lines := []string{r.Method + " " + r.URL.RequestURI()}
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		if name != "User-Agent" {
			lines = append(lines, name+": "+t.headerValue(name, r.Header.Get(name)))
		}
	}
	if body != "" {
		lines = append(lines, body)
	}
	if last := t.last(); last.Sent != nil && last.Sent[0] != lines[0] {
		t.entries = append(t.entries, Entry{Name: last.Name, Line: last.Line})
	}
	t.last().Sent, t.last().Received = lines, nil
}

var cookieValue = regexp.MustCompile(`=[^;]*`)

func (t *transcript) headerValue(name, value string) string {
	if name == "Cookie" {
		return cookieValue.ReplaceAllString(value, "="+mask)
	}
	if !secretHeader.MatchString(name) {
		return value
	}
	if scheme, secret, found := strings.Cut(value, " "); found && name == "Authorization" {
		t.hide(secret)
		return scheme + " " + mask
	}
	t.hide(value)
	return mask
}

func (t *transcript) received(r *profile.Response, cookies func() []*http.Cookie) {
	if t == nil {
		return
	}
	lines := []string{fmt.Sprint(r.Status, " ", http.StatusText(r.Status))}
	if r.Location != "" {
		lines = append(lines, "Location: "+r.Location)
	}
	for _, cookie := range cookies() {
		t.hide(cookie.Value)
		lines = append(lines, "Set-Cookie: "+cookie.Name+"="+mask)
	}
	if r.Body != "" {
		lines = append(lines, r.Body)
	}
	t.last().Received = lines
}

// hide masks a value in each form in which a request or a page may hold it.
func (t *transcript) hide(value string) {
	quoted, _ := json.Marshal(value) // a string always encodes
	inJSON := string(quoted[1 : len(quoted)-1])
	unescaped, _ := url.PathUnescape(value)
	t.secrets = append(t.secrets, value, unescaped, url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value),
		inJSON, strings.ReplaceAll(value, "/", `\/`))
}

const secretName = `[\w.\[\]%-]*(?i:pass|pwd|secret|token|csrf|xsrf|auth|sess|jwt|key|mima|密码)[\w.\[\]%-]*`

var (
	secretHeader = regexp.MustCompile(secretName)
	// namedSecrets find values that only their names show to be secret: one typed
	// into the profile, or one in a reply that no step captured.
	namedSecrets = []*regexp.Regexp{
		regexp.MustCompile(`((?:^|[?&;\s])` + secretName + `=)[^&;\s"']+()`),
		regexp.MustCompile(`("` + secretName + `"\s*:\s*")(?:[^"\\]|\\.)+(")`),
		regexp.MustCompile(`("` + secretName + `"\s*:\s*)\d+()`),
		regexp.MustCompile(`(name=["']?` + secretName + `["']?[^>]*?\s(?:value|content)=["'])[^"']+(["'])`),
		regexp.MustCompile(`(\s(?:value|content)=["'])[^"']+(["'][^>]*?\sname=["']?` + secretName + `)`),
	}
)

// masked returns the entries without their secrets. That waits until the end,
// since a reply may hold a value that is captured only later.
func (t *transcript) masked() []Entry {
	replace := t.replacer()
	for _, entry := range t.entries {
		for i, line := range entry.Sent {
			entry.Sent[i] = replace(line)
		}
		for i, line := range entry.Received {
			if i > 0 { // the first is the status
				entry.Received[i] = replace(line)
			}
		}
	}
	return t.entries
}

var shortWord = regexp.MustCompile(`^\w{1,3}$`)

func (t *transcript) replacer() func(string) string {
	slices.SortFunc(t.secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var pairs []string
	patterns := slices.Clone(namedSecrets)
	for _, secret := range slices.Compact(t.secrets) {
		// A ticket such as 1 is masked only as a whole word, or nothing could be read.
		if shortWord.MatchString(secret) {
			patterns = append(patterns, regexp.MustCompile(`()\b`+secret+`\b()`))
		} else if secret != "" {
			pairs = append(pairs, secret, mask)
		}
	}
	known := strings.NewReplacer(pairs...)
	return func(text string) string {
		text = known.Replace(text)
		for _, pattern := range patterns {
			text = pattern.ReplaceAllString(text, "${1}"+mask+"${2}")
		}
		return text
	}
}
