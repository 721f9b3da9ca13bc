package web

import (
	"net/url"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
)

// What each language calls itself, to readers and to browsers.
var (
	languageName = selection.Textf("English ## this language's own name")
	languageTag  = selection.Textf("en ## this language's tag in HTML")
)

// translation is a link to the page in another language.
type translation struct{ Address, Name, Tag string }

func (v *visit) translations() (links []translation) {
	for _, lang := range selection.Languages() {
		if lang != v.lang {
			links = append(links, translation{"?" + v.queryWith("lang", string(lang)), languageName.In(lang), languageTag.In(lang)})
		}
	}
	return links
}

// switchLanguage remembers a ?lang= and sends the reader to the page without it.
func (v *visit) switchLanguage() bool {
	const remembered = 365 * 24 * time.Hour
	lang := selection.Lang(v.query("lang"))
	if !lang.Known() {
		return false
	}
	var cookie fasthttp.Cookie
	cookie.SetKey("lang")
	cookie.SetValue(string(lang))
	cookie.SetPath(v.Root() + "/")
	cookie.SetMaxAge(int(remembered.Seconds()))
	cookie.SetHTTPOnly(true)
	cookie.SetSameSite(fasthttp.CookieSameSiteLaxMode)
	cookie.SetSecure(v.server.Secure(v.request))
	v.request.Response.Header.SetCookie(&cookie)
	here := url.URL{Path: v.pathOf(v.request), RawQuery: v.queryWith("lang", "")}
	v.redirect(here.String())
	return true
}
