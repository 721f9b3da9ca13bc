package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A Share is the figures of some of a storm's requests.
type Share struct {
	Requests int     `json:"requests"`
	Errors   int     `json:"errors"`
	Latency  Latency `json:"latency_ms"`
}

// A RouteShare is the requests of one kind.
type RouteShare struct {
	Route plan.Op `json:"route"`
	Share
}

// A ServerShare is the requests that went to one server. Servers count from 0, as in the history.
type ServerShare struct {
	Server uint8 `json:"server"`
	Share
}

func (s *Storm) breakDown() {
	s.Routes, s.Servers = []RouteShare{}, []ServerShare{}
	shareOut(s.recorded.Requests, func(r *history.Request) plan.Op { return r.Op },
		func(op plan.Op, share Share) { s.Routes = append(s.Routes, RouteShare{op, share}) })
	shareOut(s.recorded.Requests, func(r *history.Request) uint8 { return r.Server },
		func(server uint8, share Share) { s.Servers = append(s.Servers, ServerShare{server, share}) })
}

// shareOut groups the requests by key, and gives each group's figures to add in the keys' order.
func shareOut[Key ~uint8](requests []history.Request, key func(*history.Request) Key, add func(Key, Share)) {
	samples, failures := map[Key][]time.Duration{}, map[Key]int{}
	for i := range requests {
		r := &requests[i]
		k := key(r)
		if samples[k] = append(samples[k], r.Latency()); r.Code.Failure() {
			failures[k]++
		}
	}
	for _, k := range slices.Sorted(maps.Keys(samples)) {
		add(k, Share{len(samples[k]), failures[k], distribution(samples[k])})
	}
}

// A breakdown is a table of shares on the page.
type breakdown struct {
	Title    string
	Headings []string
	Rows     [][]string
}

func breakdowns(r *Report, s Storm) []breakdown {
	figures := []string{r.Say("Requests"), r.Say("Errors ## failed requests"), r.Say("p50 ms"), r.Say("p99 ms"), r.Say("Max ms")}
	routes := breakdown{Title: r.Say("Latency by route"), Headings: figures}
	for _, route := range s.Routes {
		routes.Rows = append(routes.Rows, route.row(route.Route.String()))
	}
	servers := breakdown{Title: r.Say("Latency by server"), Headings: figures}
	for _, server := range s.Servers {
		servers.Rows = append(servers.Rows, server.row(r.serverName(server.Server)))
	}
	return []breakdown{routes, servers}
}

func (s Share) row(name string) []string {
	return []string{
		name, strconv.Itoa(s.Requests), strconv.Itoa(s.Errors),
		fmt.Sprintf("%.1f", s.Latency.P50), fmt.Sprintf("%.1f", s.Latency.P99), fmt.Sprintf("%.1f", s.Latency.Max),
	}
}

func (r *Report) serverName(server uint8) string {
	return r.Say("server %d", int(server)+1)
}
