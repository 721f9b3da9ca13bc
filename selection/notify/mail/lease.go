package mail

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection/internal/wait"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	leaseName = "mail"
	// leaseTerm is how long mail waits after its sender is killed.
	leaseTerm    = 10 * time.Second
	leaseRenewal = 2 * time.Second
	// leaseTrusted leaves room in the term for shutdownGrace, and for clocks that differ.
	leaseTrusted = 6 * time.Second
)

// withLease runs work if no other process sends the cohort's mail. Its context ends before another could begin to.
func (s *Sender) withLease(ctx context.Context, work func(context.Context) error) error {
	lease := store.Lease{Name: leaseName, Holder: s.Mailer.id}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	expiry := time.AfterFunc(leaseTrusted, cancel)
	defer expiry.Stop()
	renew := func() (bool, error) {
		asked := time.Now()
		held, err := s.Store.TakeLease(ctx, lease, asked, asked.Add(leaseTerm))
		if held {
			expiry.Reset(leaseTrusted - time.Since(asked))
		}
		return held, err
	}
	if held, err := renew(); !held {
		return err
	}
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for wait.For(ctx, leaseRenewal) {
			if held, err := renew(); !held && err == nil {
				cancel()
			}
		}
	})
	err := work(ctx)
	if errors.Is(err, context.Canceled) {
		err = nil // what is left waits for whoever holds the lease next
	}
	cancel()
	renewing.Wait()
	releasing, stop := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer stop()
	return errors.Join(err, s.Store.ReleaseLease(releasing, lease))
}
