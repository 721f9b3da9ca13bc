package report

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/selection"
)

// A Threshold is a limit on a figure of every storm, such as p99<200ms.
type Threshold struct {
	text     string
	measure  func(*Storm) float64
	relation string
	limit    float64
	unit     string
}

var thresholdForm = regexp.MustCompile(`^([a-z0-9._-]+)(<=|>=|<|>)(\d.*)$`)

var percentiles = map[string]func(Latency) float64{
	"mean": func(l Latency) float64 { return l.Mean },
	"p50":  func(l Latency) float64 { return l.P50 },
	"p90":  func(l Latency) float64 { return l.P90 },
	"p95":  func(l Latency) float64 { return l.P95 },
	"p99":  func(l Latency) float64 { return l.P99 },
	"p999": func(l Latency) float64 { return l.P999 },
	"max":  func(l Latency) float64 { return l.Max },
}

var rates = map[string]func(*Storm) float64{
	"rate":  func(s *Storm) float64 { return s.Rate },
	"seats": func(s *Storm) float64 { return s.SeatsPerSecond },
}

// ParseThreshold reads a threshold as it is typed.
func ParseThreshold(text string) (Threshold, error) {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	if parts := thresholdForm.FindStringSubmatch(text); parts != nil {
		t := Threshold{text: text, relation: parts[2]}
		if t.read(parts[1], parts[3]) {
			return t, nil
		}
	}
	return Threshold{}, selection.Refusef("%q is not a threshold: write one such as 'p99<200ms', 'decision-p50<20ms', 'rate>1000', 'seats>500', 'errors<1%%' or 'busy<1'", text)
}

func (t *Threshold) read(name, limit string) bool {
	percentileName, ofDecisions := strings.CutPrefix(name, "decision-")
	if percentile, ok := percentiles[strings.ReplaceAll(percentileName, ".", "")]; ok {
		d, err := time.ParseDuration(limit)
		t.limit, t.unit = milliseconds(d), "ms"
		t.measure = func(s *Storm) float64 {
			if ofDecisions {
				return percentile(s.DecisionLatency)
			}
			return percentile(s.Latency)
		}
		return err == nil
	}
	if rate, ok := rates[name]; ok {
		t.measure, t.unit = rate, "/s"
		return t.readNumber(limit)
	}
	count := func(s *Storm) float64 { return float64(s.Outcomes[name]) }
	if name == "errors" {
		count = func(s *Storm) float64 { return float64(s.Errors) }
	} else if _, err := history.ParseCode(name); err != nil {
		return false
	}
	t.measure = count
	if strings.HasSuffix(limit, "%") {
		t.measure, t.unit = func(s *Storm) float64 { return 100 * count(s) / float64(max(s.Requests, 1)) }, "%"
		return t.readNumber(limit)
	}
	// A fraction of a request was meant as a share, and would be misread as a count.
	return t.readNumber(limit) && t.limit == float64(int(t.limit))
}

func (t *Threshold) readNumber(limit string) bool {
	var err error
	t.limit, err = strconv.ParseFloat(strings.TrimSuffix(limit, t.unit), 64)
	return err == nil
}

func (t Threshold) holds(value float64) bool {
	if value == t.limit {
		return strings.HasSuffix(t.relation, "=")
	}
	return value < t.limit == strings.HasPrefix(t.relation, "<")
}

func missed(s *Storm, thresholds []Threshold, lang selection.Lang) []string {
	var all []string
	for _, t := range thresholds {
		if value := t.measure(s); !t.holds(value) {
			all = append(all, selection.Textf("missed %s with %.6g%s", t.text, value, t.unit).In(lang))
		}
	}
	return all
}
