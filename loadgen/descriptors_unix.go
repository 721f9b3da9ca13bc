//go:build unix

package loadgen

import (
	"fmt"
	"syscall"
)

// CheckDescriptors fails if this process may not open that many connections.
func CheckDescriptors(connections int) error {
	const spare = 64 // for files, pipes and the database
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return fmt.Errorf("read the limit on open files: %w", err)
	}
	if need := connections + spare; float64(limit.Cur) < float64(need) {
		return fmt.Errorf("too few file descriptors: this storm needs %d and the limit is %d; raise `ulimit -n`, or lower --clients", need, limit.Cur)
	}
	return nil
}
