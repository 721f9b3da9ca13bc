package native

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/duoselect/duoselect/testenv/must"
)

func socketPair(t *testing.T) (raw net.Conn, peer *net.TCPConn) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must.Succeed(t, err)
	defer listener.Close()
	socket, err := net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr))
	must.Succeed(t, err)
	peer, err = listener.AcceptTCP()
	must.Succeed(t, err)
	t.Cleanup(func() { _, _ = socket.Close(), peer.Close() })
	raw, err = withRawCalls(socket)
	must.Succeed(t, err)
	return raw, peer
}

func TestARawSocketCarriesMoreThanTheKernelBuffersAndThenEnds(t *testing.T) {
	raw, peer := socketPair(t)
	sent := make([]byte, 16<<20)
	_, _ = rand.Read(sent)
	go func() {
		defer peer.Close()
		echo, _ := io.ReadAll(io.LimitReader(peer, int64(len(sent))))
		_, _ = peer.Write(echo)
	}()
	_, err := raw.Write(sent)
	must.Succeed(t, err)
	if echo, err := io.ReadAll(raw); err != nil || !bytes.Equal(echo, sent) {
		t.Errorf("%d of %d bytes came back, or other ones: %v", len(echo), len(sent), err)
	}
}

func TestARawSocketReportsADeadlineAndAReset(t *testing.T) {
	raw, peer := socketPair(t)
	must.Succeed(t, raw.SetDeadline(time.Now().Add(10*time.Millisecond)))
	if _, err := raw.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a read past the deadline gave %v", err)
	}
	must.Succeed(t, errors.Join(raw.SetDeadline(time.Time{}), peer.SetLinger(0), peer.Close()))
	if _, err := raw.Read(make([]byte, 1)); !errors.Is(err, syscall.ECONNRESET) {
		t.Errorf("a read after a reset gave %v", err)
	}
	if _, err := raw.Write([]byte{1}); !errors.Is(err, syscall.EPIPE) {
		t.Errorf("a write after a reset gave %v", err)
	}
}
