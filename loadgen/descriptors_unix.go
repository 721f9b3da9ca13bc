//go:build unix

package loadgen

import (
	"syscall"

	"github.com/duoselect/duoselect/selection"
)

// checkDescriptors fails if this process may not open that many connections.
func checkDescriptors(connections int) error {
	const spare = 64 // for files, pipes and the database
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return selection.Refusef("read the limit on open files: %w", err)
	}
	if need := connections + spare; float64(limit.Cur) < float64(need) {
		return selection.Refusef("too few file descriptors: this storm needs %d and the limit is %d; raise `ulimit -n`, or lower --clients", need, limit.Cur)
	}
	return nil
}
