package notify

const (
	jumpSamples = 5
	// A jump is at least jumpFloor events within jumpSamples, and jumpFactor
	// times the usual number. It ends at half of that, so that it cannot flicker.
	jumpFloor  = 100
	jumpFactor = 4
	// usualSamples is roughly how far back "usual" remembers.
	usualSamples = 150
)

// jump notices when a running total starts to climb much faster than usual.
type jump struct {
	totals []int64
	usual  float64
	on     bool
}

// observe takes the next sample and returns how much the total rose lately.
func (j *jump) observe(total int64) (recent int64) {
	if len(j.totals) > 0 && total < j.totals[len(j.totals)-1] {
		j.totals = nil // the counter's server has restarted
	}
	if j.totals = append(j.totals, total); len(j.totals) > jumpSamples+1 {
		j.totals = j.totals[1:]
	}
	recent = total - j.totals[0]
	threshold := max(jumpFloor, jumpFactor*j.usual)
	if j.on {
		threshold /= 2
	}
	j.on = float64(recent) >= threshold
	j.usual += (float64(recent) - j.usual) / usualSamples
	return recent
}
