// Package metrics holds what a server tells Prometheus.
package metrics

import (
	"net/http"
	"net/http/pprof"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const namespace = "duoselect"

// Metrics are one server's measurements.
type Metrics struct {
	Outcomes      *prometheus.CounterVec // by code
	Latency       prometheus.Histogram
	BatchSize     prometheus.Histogram
	Retries       prometheus.Counter
	TokenFailures prometheus.Counter
	RateLimitHits prometheus.Counter
	// Conflicts is a plain number, since alerts read it too.
	Conflicts atomic.Int64

	registry *prometheus.Registry
}

// New returns metrics that start from zero.
func New() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	auto := promauto.With(m.registry)
	counter := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}
	}
	histogram := func(name, help string, buckets []float64) prometheus.Histogram {
		return auto.NewHistogram(prometheus.HistogramOpts{Namespace: namespace, Name: name, Help: help, Buckets: buckets})
	}
	m.Outcomes = auto.NewCounterVec(counter("outcomes_total", "Answers to decision requests, by code."), []string{"code"})
	m.Latency = histogram("decision_seconds", "Time from a decision request's arrival to its answer.", prometheus.ExponentialBuckets(0.001, 2, 12))
	m.BatchSize = histogram("batch_size", "Requests decided in one transaction.", prometheus.ExponentialBuckets(1, 2, 11))
	m.Retries = auto.NewCounter(counter("retries_total", "Transactions run again after a lost race."))
	m.TokenFailures = auto.NewCounter(counter("token_failures_total", "Tokens that were missing, invalid, reused or expired."))
	m.RateLimitHits = auto.NewCounter(counter("rate_limited_total", "Requests refused by any rate limit."))
	m.CounterFunc("version_conflicts_total", "Writes that found a row changed since it was read.", func() float64 {
		return float64(m.Conflicts.Load())
	})
	return m
}

// GaugeFunc adds a gauge that is read at each scrape.
func (m *Metrics) GaugeFunc(name, help string, read func() float64) {
	promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help}, read)
}

// FlagFunc adds a gauge that is 1 while read is true.
func (m *Metrics) FlagFunc(name, help string, read func() bool) {
	m.GaugeFunc(name, help, func() float64 {
		if read() {
			return 1
		}
		return 0
	})
}

// CounterFunc adds a counter that is read at each scrape.
func (m *Metrics) CounterFunc(name, help string, read func() float64) {
	promauto.With(m.registry).NewCounterFunc(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, read)
}

// Handler serves /metrics and /debug/pprof/. It leaves out pprof's cmdline,
// which would show a password given in a flag.
func (m *Metrics) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}
