package native

import (
	"io"
	"net"
	"os"
	"syscall"
	"unsafe"
)

// A rawSocket reads and writes without telling Go's scheduler, which is safe since the socket
// never blocks. Each ordinary call may wake the runtime's monitor thread, and that costs a
// storm a twentieth of its CPU. Waiting and deadlines stay with Go's poller.
type rawSocket struct {
	net.Conn
	poller syscall.RawConn
	// attempt is s.try, bound once so that a call allocates nothing. The rest are its arguments and results.
	attempt func(fd uintptr) bool
	call    uintptr
	buffer  []byte
	moved   int
	errno   syscall.Errno
}

// withRawCalls returns a socket that only one goroutine may use.
func withRawCalls(socket *net.TCPConn) (net.Conn, error) {
	poller, err := socket.SyscallConn()
	s := &rawSocket{Conn: socket, poller: poller}
	s.attempt = s.try
	return s, err
}

func (s *rawSocket) try(fd uintptr) (done bool) {
	for {
		n, _, errno := syscall.RawSyscall(s.call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(s.buffer))), uintptr(len(s.buffer)))
		if s.moved, s.errno = int(n), errno; errno != syscall.EINTR {
			return errno != syscall.EAGAIN
		}
	}
}

func (s *rawSocket) Read(b []byte) (int, error) {
	s.call, s.buffer = syscall.SYS_READ, b
	switch err := s.poller.Read(s.attempt); {
	case err != nil:
		return 0, err
	case s.errno != 0:
		return 0, os.NewSyscallError("read", s.errno)
	case s.moved == 0 && len(b) > 0:
		return 0, io.EOF
	}
	return s.moved, nil
}

func (s *rawSocket) Write(b []byte) (written int, _ error) {
	for ; written < len(b); written += s.moved {
		s.call, s.buffer = syscall.SYS_WRITE, b[written:]
		if err := s.poller.Write(s.attempt); err != nil {
			return written, err
		}
		if s.errno != 0 {
			return written, os.NewSyscallError("write", s.errno)
		}
	}
	return written, nil
}
