//go:build !linux

package native

import "net"

// withRawCalls leaves the socket as it is: only Linux has stable numbers for its system calls.
func withRawCalls(socket *net.TCPConn) (net.Conn, error) { return socket, nil }
