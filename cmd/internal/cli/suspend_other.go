//go:build !unix

package cli

// deferSuspension does nothing where no key suspends a program.
func deferSuspension() {}
