//go:build !linux

package store

import "net"

// limitRetransmission leaves it to the system when to give up on a dead machine.
func limitRetransmission(*net.TCPConn) {}
