package history

import "time"

// An Injection is one stretch for which a fault certainly held, and what it struck. It
// strikes every request unless it names a server or rows.
type Injection struct {
	Span
	Server *uint8 `json:"server,omitempty"`
	// Teachers and Students are those whose rows were locked.
	Teachers []string `json:"teacher_ids,omitempty"`
	Students []string `json:"student_ids,omitempty"`
	// Skew is how far ahead the server's clock was, by its own answer.
	Skew time.Duration `json:"skew_ns,omitempty"`
	// Primary is what became of a group's primary. The injection ends when another takes writes.
	Primary string `json:"primary,omitempty"`
}
