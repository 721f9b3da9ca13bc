//go:build !unix

package loadgen

// checkDescriptors has nothing to check: this system sets no small limit on sockets.
func checkDescriptors(int) error { return nil }
