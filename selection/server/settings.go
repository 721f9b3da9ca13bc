package server

import (
	"bytes"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
)

// Settings are what all of a server's sites share.
type Settings struct {
	// FixedLang, if set, is used instead of the browser's.
	FixedLang      selection.Lang
	TLS            *tls.Config
	TrustedProxies []netip.Prefix

	matched matchedLangs
}

func (s *Settings) setSafeHeaders(ctx *fasthttp.RequestCtx) {
	header := &ctx.Response.Header
	header.SetCanonical([]byte(fasthttp.HeaderCacheControl), []byte("no-store"))
	header.SetCanonical([]byte(fasthttp.HeaderXContentTypeOptions), []byte("nosniff"))
	if s.Secure(ctx) {
		header.Set(fasthttp.HeaderStrictTransportSecurity, "max-age=31536000")
	}
}

// Secure reports whether the caller came over TLS, to this server or to a trusted proxy.
func (s *Settings) Secure(ctx *fasthttp.RequestCtx) bool {
	if s.TLS != nil || len(s.TrustedProxies) == 0 {
		return s.TLS != nil
	}
	return s.trusted(peer(ctx)) && !bytes.EqualFold(ctx.Request.Header.Peek(fasthttp.HeaderXForwardedProto), []byte("http"))
}

// bypassedProxy reports whether plain HTTP came from another machine than the proxy's.
func (s *Settings) bypassedProxy(ctx *fasthttp.RequestCtx) bool {
	return s.TLS == nil && len(s.TrustedProxies) > 0 && !peer(ctx).IsLoopback() && !s.trusted(peer(ctx))
}

func peer(ctx *fasthttp.RequestCtx) netip.Addr {
	if address, ok := ctx.RemoteAddr().(*net.TCPAddr); ok {
		return address.AddrPort().Addr().Unmap()
	}
	return netip.Addr{}
}

func (s *Settings) trusted(address netip.Addr) bool {
	return slices.ContainsFunc(s.TrustedProxies, func(proxy netip.Prefix) bool { return proxy.Contains(address) })
}

// clientAddress is the nearest address that is not a trusted proxy's. It reads
// X-Forwarded-For from the end, since the client writes its beginning.
func (s *Settings) clientAddress(ctx *fasthttp.RequestCtx) netip.Addr {
	address := peer(ctx)
	hops := bytes.Split(bytes.Join(ctx.Request.Header.PeekAll(fasthttp.HeaderXForwardedFor), []byte(",")), []byte(","))
	for _, hop := range slices.Backward(hops) {
		forwarded, err := netip.ParseAddr(string(bytes.TrimSpace(hop)))
		if !s.trusted(address) || err != nil {
			break
		}
		address = forwarded.Unmap()
	}
	return address
}

var sameOrigin = http.NewCrossOriginProtection()

// crossSite reports whether another site made a browser send a request that changes something.
func crossSite(ctx *fasthttp.RequestCtx) bool {
	request := &http.Request{Method: string(ctx.Method()), Host: string(ctx.Host()), URL: &url.URL{}, Header: http.Header{}}
	for _, name := range []string{"Origin", "Sec-Fetch-Site"} {
		request.Header.Set(name, string(ctx.Request.Header.Peek(name)))
	}
	return sameOrigin.Check(request) != nil
}
