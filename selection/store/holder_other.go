//go:build !linux

package store

// writeLockHolder gives 0: only Linux lists the holders of file locks.
func writeLockHolder(string) (pid int, program string) { return 0, "" }
