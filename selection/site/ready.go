package site

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection/engine"
)

// probeGap keeps callers of /readyz, who need no session, from loading the database with commits.
const probeGap = 100 * time.Millisecond

// Ready reports whether a commit begun after the call succeeded in time.
func (s *Site) Ready() bool {
	_, err := s.writable.Get(Exact, engine.Timeout)
	return err == nil
}

func (s *Site) probe(ctx context.Context, _ *struct{}) (*struct{}, error) {
	time.Sleep(time.Until(s.probed.Add(probeGap)))
	s.probed = time.Now()
	return &struct{}{}, s.Store.CheckWritable(ctx)
}
