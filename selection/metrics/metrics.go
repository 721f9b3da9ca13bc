// Package metrics holds what a server tells Prometheus.
package metrics

import (
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
)

const namespace = "duoselect"

// Metrics are one cohort's measurements on one server.
type Metrics struct {
	*Group
	Outcomes      *prometheus.CounterVec // by code
	Latency       prometheus.Histogram
	BatchSize     prometheus.Histogram
	Retries       prometheus.Counter
	TokenFailures prometheus.Counter
	RateLimitHits prometheus.Counter
	// Conflicts is a plain number, since alerts read it too.
	Conflicts atomic.Int64
}

// New adds metrics that start from zero to group.
func New(group *Group) *Metrics {
	m := &Metrics{Group: group}
	counter := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}
	}
	histogram := func(name, help string, buckets []float64) prometheus.Histogram {
		return add(group, prometheus.NewHistogram(prometheus.HistogramOpts{Namespace: namespace, Name: name, Help: help, Buckets: buckets}))
	}
	m.Outcomes = add(group, prometheus.NewCounterVec(counter("outcomes_total", "Answers to decision requests, by code."), []string{"code"}))
	m.Latency = histogram("decision_seconds", "Time from a decision request's arrival to its answer.", prometheus.ExponentialBuckets(0.001, 2, 12))
	m.BatchSize = histogram("batch_size", "Requests decided in one transaction.", prometheus.ExponentialBuckets(1, 2, 11))
	m.Retries = add(group, prometheus.NewCounter(counter("retries_total", "Transactions run again after a lost race.")))
	m.TokenFailures = add(group, prometheus.NewCounter(counter("token_failures_total", "Tokens that were missing, invalid, reused or expired.")))
	m.RateLimitHits = add(group, prometheus.NewCounter(counter("rate_limited_total", "Requests refused by any rate limit.")))
	m.CounterFunc("version_conflicts_total", "Writes that found a row changed since it was read.", func() float64 {
		return float64(m.Conflicts.Load())
	})
	return m
}
