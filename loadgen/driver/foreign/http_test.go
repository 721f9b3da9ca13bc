package foreign

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/testenv/must"
)

// A starvedSocket acts as on a machine that is out of CPU: its bytes leave at
// once, but Write returns only after net/http has given up on it, and Close is slow.
type starvedSocket struct {
	net.Conn
	closing chan struct{}
}

func (s starvedSocket) Write(b []byte) (int, error) {
	defer func() { <-s.closing }()
	return s.Conn.Write(b)
}

func (s starvedSocket) Close() error {
	close(s.closing)
	time.Sleep(50 * time.Millisecond)
	return s.Conn.Close()
}

func TestNoRequestIsLostOnAConnectionThatNetHTTPIsClosing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok") }))
	defer server.Close()
	target, err := driver.ParseTarget([]string{server.URL}, nil)
	must.Succeed(t, err)
	transport := newTransport(target[0])
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		socket, err := dial(ctx, network, address)
		return starvedSocket{socket, make(chan struct{})}, err
	}
	c := (&Driver{Options: Options{Target: target, Timeout: time.Minute}, transports: []*http.Transport{transport}}).conn(0)
	defer c.Close()
	for range 2 {
		_, err := c.fetch(t.Context(), newSession(), &request{method: http.MethodPost, target: "/"})
		must.Succeed(t, err)
	}
}
