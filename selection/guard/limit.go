package guard

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Limit allows Count requests in a Window that begins with the first of them.
// The zero Limit allows everything.
type Limit struct {
	Count  int
	Window time.Duration
}

// DefaultLimit is how many decisions one person may ask for.
var DefaultLimit = Limit{Count: 10, Window: 5 * time.Second}

// How many failed sign-ins a failureWindow allows. The right code is never refused, so
// neither locks anyone out, and neither stops guessing: the code's 60 random bits do.
const (
	accountFailures = 5
	sourceFailures  = 20
)

// readsPerDecision is how many more tokens, reads and repeats than decisions are allowed.
const readsPerDecision = 10

func (l Limit) off() bool { return l.Count == 0 }

func (l Limit) String() string {
	if l.off() {
		return "off"
	}
	return fmt.Sprintf("%d/%s", l.Count, l.Window)
}

// Set reads a flag: a count and a window, such as 10/5s, or off.
func (l *Limit) Set(text string) error {
	if text == "off" {
		*l = Limit{}
		return nil
	}
	countText, windowText, _ := strings.Cut(text, "/")
	count, countErr := strconv.ParseInt(countText, 10, 24)
	window, windowErr := time.ParseDuration(windowText)
	if countErr != nil || windowErr != nil || count < 1 || window < time.Millisecond || window > retention {
		return selection.Errorf("write a count and a window of at most 5m, such as 10/5s, or off")
	}
	*l = Limit{int(count), window}
	return nil
}

// Type names the flag's value in the help.
func (*Limit) Type() string { return "limit" }

// window counts one caller's requests.
type window struct {
	ends  int64 // in milliseconds
	count int
}

// wait is how long until limit allows another request, or 0. It begins a new
// window where the last has ended.
func (w *window) wait(limit Limit, now time.Time) time.Duration {
	if ms := now.UnixMilli(); w.ends <= ms {
		*w = window{ends: ms + limit.Window.Milliseconds()}
	} else if !limit.off() && w.count >= limit.Count {
		return time.Duration(w.ends-ms) * time.Millisecond
	}
	return 0
}
