//go:build !unix

package loadgen

// CheckDescriptors has nothing to check: this system sets no small limit on sockets.
func CheckDescriptors(int) error { return nil }
