package history

import "github.com/duoselect/duoselect/loadgen/plan"

// An OfficeStep is a command of the office's, from its first try to its outcome.
type OfficeStep struct {
	plan.OfficeStep
	Span
	Outcome Outcome `json:"outcome"`
}

// An Outcome is how a step of the office's ended.
type Outcome string

// The outcomes. A step is refused for want of seats, and unsettled if every try failed in another way.
const (
	Done      Outcome = "done"
	Refused   Outcome = "refused"
	Unsettled Outcome = "unsettled"
)
