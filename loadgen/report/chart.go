package report

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
)

// The plot's size in the page's SVG units, and the steps of time across it.
const (
	plotWidth, plotHeight = 300.0, 130.0
	steps                 = 60
)

// A chart is some figures of one storm over time.
type chart struct {
	Title  string
	Series []series
	XTicks []tick
	YTicks []tick
	Marks  []mark
}

type series struct {
	Name, Class string
	values      []float64 // NaN where there is nothing to show
	Path        string
}

type tick struct {
	At    float64
	Label string
}

// A mark is a fault, or the deadline.
type mark struct {
	Name, Class string
	X, Width    float64
}

// A timeline is a storm's requests in equal steps of time.
type timeline struct {
	storm   *history.Storm
	span    history.Span
	step    time.Duration
	answers [steps][]*history.Request // by when they were answered
}

func newTimeline(storm *history.Storm) *timeline {
	t := &timeline{storm: storm, span: spanOf(storm.Requests)}
	t.step = (t.span.To-t.span.From)/steps + 1
	for i := range storm.Requests {
		r := &storm.Requests[i]
		step := (r.Answered - t.span.From) / t.step
		t.answers[step] = append(t.answers[step], r)
	}
	return t
}

// charts are rate, latency and outcomes over time.
func charts(r *Report, s Storm) []chart {
	t := newTimeline(s.recorded)
	var outcomes []series
	for _, code := range largestFirst(s.Outcomes) {
		outcomes = append(outcomes, t.rate(code, code, func(q *history.Request) bool { return isOutcome(q) && q.Code.String() == code }))
	}
	rates := []series{
		t.rate(r.Say("all"), "first", func(*history.Request) bool { return true }),
		t.rate(r.Say("decisions"), "second", func(q *history.Request) bool { return q.Op.Decides() }),
	}
	marks := t.marks(r.Say("deadline"))
	return []chart{
		t.chart(r.Say("Answers a second"), rates, marks),
		t.chart(r.Say("Latency, ms"), t.latencies(), marks),
		t.chart(r.Say("Outcomes a second"), outcomes, marks),
	}
}

func (t *timeline) rate(name, class string, counts func(*history.Request) bool) series {
	s := series{Name: name, Class: class, values: make([]float64, steps)}
	for step, answers := range t.answers {
		for _, r := range answers {
			if counts(r) {
				s.values[step] += 1 / t.step.Seconds()
			}
		}
	}
	return s
}

func (t *timeline) latencies() []series {
	p99, p50 := series{Name: "p99", Class: "first"}, series{Name: "p50", Class: "second"}
	for _, answers := range t.answers {
		samples := make([]time.Duration, len(answers))
		for i, r := range answers {
			samples[i] = r.Latency()
		}
		l := distribution(samples)
		if len(samples) == 0 {
			l.P50, l.P99 = math.NaN(), math.NaN()
		}
		p99.values, p50.values = append(p99.values, l.P99), append(p50.values, l.P50)
	}
	return []series{p99, p50}
}

func (t *timeline) x(moment time.Duration) float64 {
	return math.Round(plotWidth * min(1, max(0, float64(moment-t.span.From)/float64(t.step*steps))))
}

func (t *timeline) marks(deadline string) []mark {
	var marks []mark
	add := func(name, class string, span history.Span) {
		if span.To > 0 && span.Overlaps(t.span) {
			marks = append(marks, mark{name, class, t.x(span.From), max(1, t.x(span.To)-t.x(span.From))})
		}
	}
	if fault := t.storm.Fault; fault != nil {
		add(fault.Name, "fault", fault.Span)
	}
	add(deadline, "deadline", t.storm.Closes)
	return marks
}

func (t *timeline) chart(title string, all []series, marks []mark) chart {
	c, highest := chart{Title: title, Series: all, Marks: marks}, 0.001
	for _, s := range all {
		for _, value := range s.values {
			if value > highest {
				highest = value
			}
		}
	}
	yStep := roundStep(highest)
	ySteps := math.Ceil(highest / yStep)
	for i := 0.0; i <= ySteps; i++ {
		c.YTicks = append(c.YTicks, tick{math.Round(plotHeight * (1 - i/ySteps)), short(i * yStep)})
	}
	length := (t.step * steps).Seconds()
	for at, xStep := 0.0, roundStep(length); at <= length; at += xStep {
		c.XTicks = append(c.XTicks, tick{math.Round(plotWidth * at / length), short(at) + "s"})
	}
	for i := range all {
		all[i].Path = path(all[i].values, ySteps*yStep)
	}
	return c
}

// path draws each step level, so that one alone between gaps still shows.
func path(values []float64, top float64) string {
	var d strings.Builder
	for i, value := range values {
		if math.IsNaN(value) {
			continue
		}
		pen := 'L'
		if i == 0 || math.IsNaN(values[i-1]) {
			pen = 'M'
		}
		fmt.Fprintf(&d, "%c%.0f %.1fh%.0f", pen, float64(i)*plotWidth/steps, plotHeight*(1-value/top), plotWidth/steps)
	}
	return d.String()
}

// roundStep is 1, 2 or 5 times a power of ten, and divides length into at most five parts.
func roundStep(length float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(length/5)))
	for _, factor := range []float64{1, 2, 5} {
		if length/(factor*power) <= 5 {
			return factor * power
		}
	}
	return 10 * power
}

func short(value float64) string {
	if value >= 1000 {
		return fmt.Sprintf("%.4gk", value/1000)
	}
	return fmt.Sprintf("%.3g", value)
}
