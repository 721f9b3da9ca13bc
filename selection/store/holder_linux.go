package store

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

// writeLockHolder finds the process that is writing to a SQLite file, or gives 0. The lock is byte 120
// of the log's index. Asking with fcntl would need that file open, and closing it drops all our own locks.
func writeLockHolder(path string) (pid int, program string) {
	index, err := os.Stat(path + "-shm")
	if err != nil {
		return 0, ""
	}
	locks, _ := os.ReadFile("/proc/locks")
	lock := regexp.MustCompile(fmt.Sprintf(`(?m)^\d+: POSIX +ADVISORY +WRITE +(\d+) \w+:\w+:%d 120 `, index.Sys().(*syscall.Stat_t).Ino))
	match := lock.FindSubmatch(locks)
	if match == nil {
		return 0, ""
	}
	pid, _ = strconv.Atoi(string(match[1]))
	// Not the command line, which may hold a password.
	name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
	return pid, strings.TrimSpace(string(name))
}
