package mail

import (
	"strconv"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Rate is the least time between two mails. Zero is the default.
type Rate time.Duration

const (
	defaultRate = Rate(time.Second / 2)
	// A relay on this machine has a queue of its own, and paces what it passes on.
	defaultLocalRate = Rate(time.Second / 50)
)

var rateUnits = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}

// Set reads a flag, such as 30/m or 100/15m.
func (r *Rate) Set(text string) error {
	countText, periodText, _ := strings.Cut(text, "/")
	count, err := strconv.ParseInt(countText, 10, 24)
	period, named := rateUnits[periodText]
	if !named {
		period, _ = time.ParseDuration(periodText) // zero if it is none
	}
	if err != nil || count < 1 || period < time.Second {
		return selection.Errorf("write a count and a period, such as 30/m, 100/15m or 1000/d")
	}
	*r = Rate(period / time.Duration(count))
	return nil
}

func (r Rate) String() string {
	if r == 0 {
		return ""
	}
	return "1/" + time.Duration(r).String()
}

// Type names the flag's value in the help.
func (*Rate) Type() string { return "rate" }
