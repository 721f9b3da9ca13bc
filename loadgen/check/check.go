// Package check judges a storm from its history and final state alone. It has
// a small model of its own and never calls the service's rules, so that a bug
// in them cannot excuse itself.
//
// Every success raises a student's version by one, which puts each student's
// decisions in order without a search. Seats are then judged by time: when each
// was certainly held, and when it may have been.
package check

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A Verdict is what a storm showed.
type Verdict string

// The verdicts.
const (
	Clean        Verdict = "clean"
	Undetermined Verdict = "undetermined"
	Violated     Verdict = "violated"
)

// Worse returns the verdict that outranks the other.
func (v Verdict) Worse(other Verdict) Verdict {
	if v == Violated || other == Clean {
		return v
	}
	return other
}

// A Kind is the rule that a finding breaks.
type Kind string

// The kinds. The service's audit may report others.
const (
	Oversubscription  Kind = "oversubscription"
	Drift             Kind = "drift"
	Duplicate         Kind = "duplicate"
	LostDecision      Kind = "lost_decision"
	RefusalApplied    Kind = "refusal_applied"
	IllegalTransition Kind = "illegal_transition"
	ReplayDiffers     Kind = "replay_differs"
	FalseFull         Kind = "false_full"
	FalseRefusal      Kind = "false_refusal"
	DeadlineIgnored   Kind = "deadline_ignored"
	FalseRead         Kind = "false_read"
	StaleList         Kind = "stale_list"
	Repair            Kind = "repair"
)

const (
	findingsKept = 20 // of each kind; the rest are only counted
	// A proof has the latest few requests that bear on its finding. That of too many seats
	// needs every holder, and is cut only when it grows too long to read.
	proofLength, longestProof = 6, 25
)

// A Finding is one broken rule and the requests that prove it.
type Finding struct {
	Kind     Kind           `json:"kind"`
	Storm    string         `json:"storm"`
	Students []string       `json:"student_ids,omitempty"`
	Teachers []string       `json:"teacher_ids,omitempty"`
	Message  string         `json:"message"`
	Proof    []history.Line `json:"proof,omitempty"`
}

// A Result is the judgement of one storm.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// Races is how often the scenario's race really happened, and Race says what was counted.
	Races    int          `json:"races"`
	Race     string       `json:"race"`
	Counts   map[Kind]int `json:"finding_counts,omitempty"`
	Findings []Finding    `json:"-"`
	// Inconclusive lists why the storm cannot be called clean, though no rule may be broken.
	Inconclusive []string `json:"doubts,omitempty"`
	// Missed is set when all that is wrong is that the race or the fault did not
	// happen, so that another attempt may do better.
	Missed bool `json:"-"`
}

// Storm judges a storm, and words the result in lang.
func Storm(cohort *plan.Cohort, storm *history.Storm, lang selection.Lang) Result {
	c := &checker{
		cohort: cohort, index: cohort.Index(), storm: storm, lang: lang,
		seats: make([]seats, len(cohort.Teachers)), seen: map[subject]bool{},
		result: Result{Counts: map[Kind]int{}},
	}
	if cohort.Foreign != nil {
		return c.judgeForeign()
	}
	if storm.After != nil && storm.After.Replaced {
		c.countRaces()
		c.result.Verdict, c.result.Inconclusive = Undetermined, []string{c.say(history.ResetByAnother)}
		return c.result
	}
	c.gatherDecisions()
	c.gatherReads()
	c.checkStudents()
	c.checkSeats()
	c.checkLists()
	c.checkDeadline()
	c.checkOffice()
	c.checkTables()
	c.countRaces()
	c.conclude()
	return c.result
}

type checker struct {
	cohort    *plan.Cohort
	index     plan.Index
	storm     *history.Storm
	lang      selection.Lang
	decisions []decision
	byStudent [][]*decision
	seats     []seats
	seen      map[subject]bool
	meReads   map[plan.Student][]*history.Request
	listReads []*history.Request
	// unexplained is set if some student's answers make no chain.
	unexplained bool
	// skewed are the tokens that met a wrong clock.
	skewed map[history.Token]bool
	result Result
}

// A subject is what a finding is about. Each is reported once.
type subject struct {
	kind             Kind
	student, teacher string
	limit            limit // a quota or topic of the teacher's, or zero
}

func (c *checker) report(about subject, message string, proof ...*history.Request) {
	if c.seen[about] {
		return
	}
	c.seen[about] = true
	if c.result.Counts[about.kind]++; c.result.Counts[about.kind] > findingsKept {
		return
	}
	finding := Finding{Kind: about.kind, Storm: c.storm.Name(), Message: message}
	if about.student != "" {
		finding.Students = []string{about.student}
	}
	if about.teacher != "" {
		finding.Teachers = []string{about.teacher}
	}
	for _, request := range proof[max(0, len(proof)-longestProof):] {
		finding.Proof = append(finding.Proof, c.proofLine(request))
	}
	c.result.Findings = append(c.result.Findings, finding)
}

func (c *checker) proofLine(r *history.Request) history.Line {
	line := r.Line(c.cohort)
	if r.Op == plan.Select {
		for _, backup := range c.storm.Lists[r.Token] {
			line.Backups = append(line.Backups, c.cohort.ChoiceID(backup))
		}
	}
	return line
}

func (c *checker) say(phrase selection.Phrase, args ...any) string {
	return selection.Textf(phrase, args...).In(c.lang)
}

func (c *checker) aboutStudent(kind Kind, s plan.Student) subject {
	return subject{kind: kind, student: c.cohort.StudentID(s)}
}

func (c *checker) conclude() {
	problems, misses := c.problems(), c.misses()
	c.result.Inconclusive = slices.Concat(problems, misses)
	switch {
	case len(c.result.Findings) > 0:
		// A storm that broke a rule tested enough, whether or not its race was seen.
		c.result.Verdict, c.result.Inconclusive = Violated, problems
	case len(c.result.Inconclusive) > 0:
		c.result.Verdict = Undetermined
		c.result.Missed = len(problems) == 0
	default:
		c.result.Verdict = Clean
	}
}

// problems are the ways in which the storm did not finish or was not understood.
func (c *checker) problems() []string {
	var problems []string
	if c.storm.Unfinished != "" {
		problems = append(problems, c.say("the storm stopped early: %s", c.storm.Unfinished))
	}
	if c.storm.After == nil {
		problems = append(problems, c.say("the final state could not be read"))
	}
	if n := c.count((*decision).unknown); n > 0 {
		problems = append(problems, c.say("%d tokens never got a final answer", n))
	}
	malformed := func(r history.Request) bool { return !r.Code.Final() && !r.Code.Retryable() }
	if i := slices.IndexFunc(c.storm.Requests, malformed); i >= 0 {
		r := &c.storm.Requests[i]
		problems = append(problems, c.say("well-formed requests were turned away, the first a %s with %s", r.Op, r.Code))
	}
	return problems
}

// misses are the ways in which a finished storm tested too little.
func (c *checker) misses() []string {
	var misses []string
	if c.count((*decision).succeeded) == 0 {
		misses = append(misses, c.say("no decision succeeded"))
	}
	if c.result.Races == 0 {
		misses = append(misses, c.say("the race never happened: there were no %s", c.result.Race))
	}
	if fault := c.storm.Fault; fault != nil {
		affected := func(d *decision) bool { return fault.To > 0 && d.span.Overlaps(fault.Span) }
		if c.count(affected) == 0 {
			misses = append(misses, c.say("no decision was under way during %s", fault.Name))
		} else if c.faultMissed() {
			misses = append(misses, c.say("%s did not bite: nothing shows that a request felt it", fault.Name))
		}
	}
	return misses
}

func (c *checker) count(matches func(*decision) bool) int {
	n := 0
	for i := range c.decisions {
		if matches(&c.decisions[i]) {
			n++
		}
	}
	return n
}
