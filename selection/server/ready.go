package server

import (
	"context"
	"time"
)

// probeGap keeps callers of /readyz, who need no session, from loading the database with commits.
const probeGap = 100 * time.Millisecond

// ready reports whether a commit begun after the call succeeded in time.
func (s *Server) ready() bool {
	_, err := s.writable.within(exact)
	return err == nil
}

func (s *Server) probe(ctx context.Context, _ *struct{}) (*struct{}, error) {
	time.Sleep(time.Until(s.probed.Add(probeGap)))
	s.probed = time.Now()
	return &struct{}{}, s.Store.CheckWritable(ctx)
}
