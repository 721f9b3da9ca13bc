package plan

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// A Shape is how hard a plan is driven.
type Shape struct {
	// Clients is how many connections are in use at once.
	Clients int `json:"clients"`
	// Pace, when set, schedules requests regardless of how fast answers come.
	Pace Pace `json:"pace,omitzero"`
	// Latency is added to every round trip.
	Latency time.Duration `json:"latency_ns,omitempty"`
}

// Connections is the most that a storm of this shape keeps open: a client takes
// a second to resend on, and one burst may be wider than all the clients.
func (s Shape) Connections() int { return max(2*s.Clients, crowd) }

// A Pace is an arrival rate in requests a second, which moves evenly from From
// to To during Ramp and then stays.
type Pace struct {
	From float64       `json:"from"`
	To   float64       `json:"to"`
	Ramp time.Duration `json:"ramp_ns"`
}

// Open reports whether requests are scheduled, and not sent as clients come free.
func (p Pace) Open() bool { return p.To > 0 }

// At returns when request n, counted from 0, is due.
func (p Pace) At(n int64) time.Duration {
	count, ramp := float64(n), p.Ramp.Seconds()
	duringRamp := (p.From + p.To) / 2 * ramp
	switch {
	case n == 0:
		return 0
	case count >= duringRamp:
		return p.Ramp + seconds((count-duringRamp)/p.To)
	}
	// The root of From·t + slope·t²/2 = count, in the form that survives a slope of 0.
	slope := (p.To - p.From) / ramp
	return seconds(2 * count / (p.From + math.Sqrt(p.From*p.From+2*slope*count)))
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

const maxRate = 10_000_000

// ParsePace reads a rate as it is typed: N, or FROM..TO to ramp. An empty one sets no pace.
func ParsePace(text string, ramp time.Duration) (Pace, error) {
	if text == "" {
		return Pace{}, nil
	}
	first, last, ramps := strings.Cut(strings.TrimSuffix(text, "/s"), "..")
	if !ramps {
		last, ramp = first, 0
	}
	from, badFrom := strconv.ParseFloat(first, 64)
	to, badTo := strconv.ParseFloat(last, 64)
	if inRange := from >= 0 && to >= 1 && max(from, to) <= maxRate; badFrom != nil || badTo != nil || !inRange {
		return Pace{}, selection.Refusef("--rate is requests a second, such as 5000, or a ramp such as 100..5000; not %q", text)
	}
	return Pace{From: from, To: to, Ramp: ramp}, nil
}
