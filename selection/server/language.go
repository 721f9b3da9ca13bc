package server

import (
	"hash/crc32"
	"sync/atomic"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
)

// Lang is the language to answer in: the caller's own choice, else the server's, else the browser's.
func (s *Settings) Lang(ctx *fasthttp.RequestCtx) selection.Lang {
	if chosen := selection.Lang(ctx.Request.Header.Cookie("lang")); chosen.Known() {
		return chosen
	}
	if s.FixedLang != "" {
		return s.FixedLang
	}
	if accepted := ctx.Request.Header.Peek(fasthttp.HeaderAcceptLanguage); len(accepted) > 0 {
		return s.matched.of(accepted)
	}
	return selection.English
}

// matchedLangs keeps recent Accept-Language headers with their languages. A campus's browsers
// send few, and matching one costs more than checking a session. A new one takes another's place.
type matchedLangs [64]atomic.Pointer[matchedLang]

type matchedLang struct {
	header string
	lang   selection.Lang
}

func (m *matchedLangs) of(header []byte) selection.Lang {
	place := &m[crc32.ChecksumIEEE(header)%uint32(len(m))]
	found := place.Load()
	if found == nil || found.header != string(header) {
		found = &matchedLang{string(header), selection.MatchLang(string(header))}
		place.Store(found)
	}
	return found.lang
}
