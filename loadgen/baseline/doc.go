// Package baseline times duoselect against the usual design of a selection
// system, on one durable MySQL. It has only benchmarks, which `make bench` runs.
package baseline
