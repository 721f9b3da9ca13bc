package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/server"
)

const defaultMetricsAddress = "127.0.0.1:9464"

// listenOptions say how a server can be reached.
type listenOptions struct {
	listen, metricsListen string
	certFile, keyFile     string
	proxies               []string
}

func (o *listenOptions) addFlags(a *app, flags *pflag.FlagSet) {
	flags.StringVar(&o.listen, "listen", "127.0.0.1:8080", a.say("the address to serve on"))
	flags.StringVar(&o.certFile, "tls-cert", "", a.say("a PEM certificate chain, to serve HTTPS"))
	flags.StringVar(&o.keyFile, "tls-key", "", a.say("the certificate's PEM key"))
	flags.StringSliceVar(&o.proxies, "trusted-proxy", nil, a.say("the address or CIDR range of a TLS proxy in front; only its X-Forwarded-For counts"))
	flags.StringVar(&o.metricsListen, "metrics-listen", "",
		a.say("a loopback address for /metrics and /debug/pprof/, or off (default %s, or a free port if that is taken)", defaultMetricsAddress))
}

// listeners are a server's open sockets.
type listeners struct {
	service  net.Listener
	metrics  net.Listener // nil when off
	settings server.Settings
}

func (o *listenOptions) open(ctx context.Context) (_ *listeners, err error) {
	l := new(listeners)
	if l.settings.TrustedProxies, err = parseProxies(o.proxies); err != nil {
		return nil, err
	}
	if l.settings.TLS, err = o.loadCertificate(); err != nil {
		return nil, err
	}
	var exposed error
	if l.settings.TLS == nil && len(l.settings.TrustedProxies) == 0 {
		exposed = selection.Refusef("plain HTTP there would show access codes to the network: add --tls-cert and --tls-key, or name the TLS proxy in front with --trusted-proxy")
	}
	if l.service, err = listen(ctx, "--listen", o.listen, exposed); err != nil {
		return nil, err
	}
	if l.metrics, err = o.listenForMetrics(ctx); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func parseProxies(texts []string) (proxies []netip.Prefix, _ error) {
	for _, text := range texts {
		prefix, err := netip.ParsePrefix(text)
		if address, addressErr := netip.ParseAddr(text); addressErr == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, usageErrorf("--trusted-proxy %q is not an IP address or a CIDR range", text)
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}

func (o *listenOptions) loadCertificate() (config *tls.Config, _ error) {
	if (o.certFile == "") != (o.keyFile == "") {
		return nil, usageErrorf("--tls-cert and --tls-key go together")
	}
	if o.certFile != "" {
		certificate, err := tls.LoadX509KeyPair(o.certFile, o.keyFile)
		if err != nil {
			return nil, selection.Refusef("cannot use --tls-cert and --tls-key: %w", err)
		}
		config = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, NextProtos: []string{"http/1.1"}}
	}
	return config, nil
}

func (o *listenOptions) listenForMetrics(ctx context.Context) (listener net.Listener, err error) {
	const flag = "--metrics-listen"
	exposed := selection.Refusef("metrics and profiles have no sign-in, so they are served on loopback only")
	switch o.metricsListen {
	case "off":
	case "":
		// A second server on this machine must start without more flags.
		if listener, err = listen(ctx, flag, defaultMetricsAddress, exposed); err != nil {
			listener, err = listen(ctx, flag, "127.0.0.1:0", exposed)
		}
	default:
		listener, err = listen(ctx, flag, o.metricsListen, exposed)
	}
	return listener, err
}

// listen opens address. If other machines could reach it, and exposed is not nil, that is the error.
func listen(ctx context.Context, flag, address string, exposed error) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, usageErrorf("%s %s is not a host and port, such as 127.0.0.1:8080: %v", flag, address, err)
	}
	if exposed != nil && !resolved.IP.IsLoopback() {
		return nil, selection.Refusef("%s %s is not a loopback address, and %w", flag, address, exposed)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", resolved.String())
	if err != nil {
		return nil, selection.Refusef("%w: stop what uses that address, or give another with %s", err, flag)
	}
	return listener, nil
}

func (l *listeners) close() {
	for _, listener := range []net.Listener{l.service, l.metrics} {
		if listener != nil {
			_ = listener.Close() // serving closes it too
		}
	}
}

func (l *listeners) serveMetrics(ctx context.Context, handler http.Handler, log *slog.Logger) {
	if l.metrics == nil {
		return
	}
	web := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	log.Info("serving metrics", "url", "http://"+l.metrics.Addr().String()+"/metrics")
	if err := web.Serve(l.metrics); !errors.Is(err, http.ErrServerClosed) {
		log.Error("metrics are no longer served", "error", err.Error())
	}
}
