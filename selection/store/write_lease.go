package store

import (
	"context"
	"time"
)

// Lease is one process's claim to work that only one should do at a time. It
// saves double work and double alerts; nothing is wrong if two overlap.
type Lease struct{ Name, Holder string }

// TakeLease takes or renews the lease until expires, unless another holds it at now.
func (s *Store) TakeLease(ctx context.Context, l Lease, now, expires time.Time) (held bool, err error) {
	// Those who stand by only read.
	holder, err := s.reader(ctx).LeaseHolder(l.Name, now)
	if err != nil || (holder != "" && holder != l.Holder) {
		return false, err
	}
	tx := s.on(ctx, s.updates)
	rows, err := tx.exec("UPDATE lease SET holder = ?, expires = ? WHERE name = ? AND (holder = ? OR expires <= ?)",
		l.Holder, micros(expires), l.Name, l.Holder, micros(now))
	if err != nil || rows > 0 {
		return rows > 0, s.explainReadOnly(ctx, err)
	}
	_, err = tx.exec("INSERT INTO lease (name, holder, expires) VALUES (?, ?, ?)", l.Name, l.Holder, micros(expires))
	if s.duplicate(err) {
		return false, nil
	}
	return err == nil, s.explainReadOnly(ctx, err)
}

// ReleaseLease lets another take over at once.
func (s *Store) ReleaseLease(ctx context.Context, l Lease) error {
	_, err := s.on(ctx, s.updates).exec("UPDATE lease SET expires = 0 WHERE name = ? AND holder = ?", l.Name, l.Holder)
	return s.explainReadOnly(ctx, err)
}
