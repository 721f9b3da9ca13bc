// Package panics turns a panic into an error, so that a bug which one request
// meets does not end the round for everyone.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Error is a recovered panic. Its text includes the stack, so it is for logs only.
type Error struct{ text string }

func (e *Error) Error() string { return e.text }

// Catch returns the error of run, or an *Error if run panics.
func Catch(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &Error{fmt.Sprintf("panic: %v\n%s", cause, debug.Stack())}
		}
	}()
	return run()
}
