//go:build unix

package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/duoselect/duoselect/selection/store"
)

// deferSuspension makes Ctrl-Z wait for the end of a SQLite transaction, for the life of the process.
func deferSuspension() {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGTSTP, syscall.SIGCONT)
	go func() {
		for received := range signals {
			if received == syscall.SIGTSTP {
				store.BetweenWrites(context.Background(), func() { suspend(signals) })
			}
		}
	}()
}

// suspend stops the process until it is continued, unless it was continued while it waited to stop.
func suspend(signals <-chan os.Signal) {
	var latest os.Signal = syscall.SIGTSTP
	for len(signals) > 0 {
		latest = <-signals
	}
	// Go cannot give SIGTSTP its default action back, so SIGSTOP stands in.
	if latest == syscall.SIGCONT || syscall.Kill(os.Getpid(), syscall.SIGSTOP) != nil {
		return
	}
	// Kill may return before the stop, and no write must begin in between.
	for latest != syscall.SIGCONT {
		latest = <-signals
	}
}
