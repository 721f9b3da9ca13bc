package child

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
)

// These ports lie below every system's ephemeral range, so no outgoing
// connection can take one while its server is down for a restart.
const (
	firstPort = 20000
	portCount = 12000
	portTries = 200
)

var (
	// portOffset keeps processes apart, and portsTried keeps this process from
	// being given a port again before the first taker has bound it.
	portOffset = rand.Int64N(portCount)
	portsTried atomic.Int64
)

// FreeAddr returns a loopback address on which nothing listens.
func FreeAddr() (string, error) {
	var config net.ListenConfig
	var err error
	for range portTries {
		addr := fmt.Sprintf("127.0.0.1:%d", firstPort+(portOffset+portsTried.Add(1))%portCount)
		var listener net.Listener
		if listener, err = config.Listen(context.Background(), "tcp", addr); err == nil {
			return addr, listener.Close()
		}
	}
	return "", fmt.Errorf("find a free loopback port: %w", err)
}
