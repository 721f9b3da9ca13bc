// Package wait sleeps in a way that a context can end.
package wait

import (
	"context"
	"time"
)

// For sleeps for d or until ctx ends, and reports whether ctx still runs.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
