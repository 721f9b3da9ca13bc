package metrics

import (
	"net/http"
	"net/http/pprof"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Registry is the metrics of a server and of all its cohorts.
type Registry struct{ all *prometheus.Registry }

// NewRegistry begins with the metrics of the process.
func NewRegistry() *Registry {
	r := &Registry{prometheus.NewRegistry()}
	r.all.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return r
}

// Group returns an empty group whose metrics have the label cohort. An empty name gives no label.
func (r *Registry) Group(cohort string) *Group {
	if cohort == "" {
		return &Group{registerer: r.all}
	}
	return &Group{registerer: prometheus.WrapRegistererWith(prometheus.Labels{"cohort": cohort}, r.all)}
}

// Handler serves /metrics and /debug/pprof/. It leaves out pprof's cmdline,
// which would show a password given in a flag.
func (r *Registry) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(r.all, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}

// Group is some metrics that are added and removed together.
type Group struct {
	registerer prometheus.Registerer
	added      []prometheus.Collector
}

func add[Metric prometheus.Collector](g *Group, metric Metric) Metric {
	g.registerer.MustRegister(metric)
	g.added = append(g.added, metric)
	return metric
}

// Remove takes the group's metrics off the server, so that their names can be used again.
func (g *Group) Remove() {
	for _, metric := range g.added {
		g.registerer.Unregister(metric)
	}
}

// GaugeFunc adds a gauge that is read at each scrape.
func (g *Group) GaugeFunc(name, help string, read func() float64) {
	add(g, prometheus.NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help}, read))
}

// FlagFunc adds a gauge that is 1 while read is true.
func (g *Group) FlagFunc(name, help string, read func() bool) {
	g.GaugeFunc(name, help, func() float64 {
		if read() {
			return 1
		}
		return 0
	})
}

// CounterFunc adds a counter that is read at each scrape.
func (g *Group) CounterFunc(name, help string, read func() float64) {
	add(g, prometheus.NewCounterFunc(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, read))
}
