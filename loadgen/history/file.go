package history

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"time"

	"github.com/goccy/go-json"

	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A history file is JSON Lines: a header; for each storm, a line that describes
// it and then its requests; and an ending. Each part counts what follows it, so
// a file that was cut short cannot pass for a whole one.
//
// Each version has only added fields and names, so one reader opens them all.
const (
	format  = "duoselect-history"
	version = 2
)

type header struct {
	Format  string       `json:"format"`
	Version int          `json:"version"`
	Setting Setting      `json:"setting"`
	Storms  int          `json:"storms"`
	Cohort  *plan.Cohort `json:"cohort"`
}

type stormLine struct {
	Requests int    `json:"requests"`
	Storm    *Storm `json:"storm"`
}

type endingLine struct {
	Ending *Ending `json:"ending"`
}

// A Line is a request as people and files see it, with IDs and names.
type Line struct {
	Op        string `json:"op"`
	Student   string `json:"student,omitempty"`
	Teacher   string `json:"teacher,omitempty"`
	Topic     string `json:"topic,omitempty"`
	From      string `json:"from,omitempty"`
	FromTopic string `json:"from_topic,omitempty"`
	// Backups are spelt out only in a proof. A history has them in its storm's lists.
	Backups   []string      `json:"backups,omitempty"`
	Token     Token         `json:"token,omitempty"`
	Server    uint8         `json:"server"`
	Scheduled time.Duration `json:"scheduled_ns"`
	Sent      time.Duration `json:"sent_ns"`
	Answered  time.Duration `json:"answered_ns"`
	Status    uint16        `json:"status"`
	Code      string        `json:"code"`
	Limit     string        `json:"limit,omitempty"`
	Flaw      string        `json:"flaw,omitempty"`
	State     string        `json:"state,omitempty"`
	Held      string        `json:"held,omitempty"`
	HeldTopic string        `json:"held_topic,omitempty"`
	Version   int64         `json:"version,omitempty"`
	Replayed  bool          `json:"replayed,omitempty"`
}

// Line spells the request out.
func (r *Request) Line(c *plan.Cohort) Line {
	return Line{
		Op: r.Op.String(), Student: c.StudentID(r.Student), Teacher: c.TeacherID(r.Teacher), From: c.TeacherID(r.From),
		Token: r.Token, Server: r.Server, Scheduled: r.Scheduled, Sent: r.Sent, Answered: r.Answered,
		Status: r.Status, Code: r.Code.String(), State: r.State.String(), Held: c.TeacherID(r.Held),
		Version: r.Version, Replayed: r.Replayed, Flaw: r.Flaw.String(),
		Topic: c.TopicID(r.Teacher), FromTopic: c.TopicID(r.From), HeldTopic: c.TopicID(r.Held), Limit: r.Limit.String(),
	}
}

func (l *Line) request(c *plan.Cohort, index plan.Index) (Request, error) {
	r := Request{
		Scheduled: l.Scheduled, Sent: l.Sent, Answered: l.Answered, Token: l.Token,
		Student: index.Student(l.Student), Teacher: index.Choice(l.Teacher, l.Topic), From: index.Choice(l.From, l.FromTopic),
		Status: l.Status, Server: l.Server, Replayed: l.Replayed,
		Answer: Answer{Version: l.Version, Held: index.Choice(l.Held, l.HeldTopic)},
	}
	var badCode, badState, badLimit, badFlaw error
	r.Flaw, badFlaw = ParseFlaw(l.Flaw)
	r.Limit, badLimit = ParseLimit(l.Limit)
	r.Code, badCode = ParseCode(l.Code)
	r.State, badState = ParseState(l.State)
	switch err := errors.Join(r.Op.UnmarshalText([]byte(l.Op)), badCode, badState, badLimit, badFlaw); {
	case err != nil:
		return r, err
	case r.Scheduled < 0 || r.Sent < r.Scheduled || r.Answered < r.Sent:
		return r, selection.Refusef("its times are out of order")
	case r.Op.Decides() && !r.complete(c):
		return r, selection.Refusef("the decision lacks a token, or names someone outside the cohort")
	}
	return r, nil
}

func (r *Request) complete(c *plan.Cohort) bool {
	return (r.Token != 0 || c.Foreign != nil) && r.Student != plan.Nobody &&
		(r.Teacher != plan.Nobody || r.Op == plan.Choices) && (r.From != plan.Nobody || r.Op != plan.Switch)
}

// Write writes the run as a history file.
func Write(w io.Writer, run *Run) error {
	buffer := bufio.NewWriter(w)
	lines := json.NewEncoder(buffer)
	if err := lines.Encode(header{format, version, run.Setting, len(run.Storms), run.Cohort}); err != nil {
		return err
	}
	for _, storm := range run.Storms {
		if err := lines.Encode(stormLine{len(storm.Requests), storm}); err != nil {
			return err
		}
		for i := range storm.Requests {
			if err := lines.Encode(storm.Requests[i].Line(run.Cohort)); err != nil {
				return err
			}
		}
	}
	return errors.Join(lines.Encode(endingLine{&run.Ending}), buffer.Flush())
}

// maxLine bounds a line; the longest is a storm's plan with its two audits.
const maxLine = 1 << 30

// Read reads a whole history file, or says where it is damaged.
func Read(r io.Reader) (*Run, error) {
	in := &reader{lines: bufio.NewScanner(r)}
	in.lines.Buffer(make([]byte, 1<<16), maxLine)
	head, err := in.header()
	if err != nil {
		return nil, err
	}
	run := &Run{Setting: head.Setting, Cohort: head.Cohort}
	index := run.Cohort.Index()
	for range head.Storms {
		storm, err := in.storm(run.Cohort, index)
		if err != nil {
			return nil, err
		}
		storm.SentAhead = storm.SentAhead || (head.Version == 1 && storm.Plan.Ranked)
		run.Storms = append(run.Storms, storm)
	}
	var last endingLine
	if err := in.next(&last); err != nil {
		return nil, err
	}
	if last.Ending == nil || in.advance() {
		return nil, in.damaged(selection.Refusef("the history should end here"))
	}
	run.Ending = *last.Ending
	return run, nil
}

type reader struct {
	lines  *bufio.Scanner
	number int
}

func (in *reader) header() (header, error) {
	var head header
	err := in.next(&head)
	switch {
	case head.Format != format:
		return head, errors.Join(selection.Refusef("not a storm history: give the history.jsonl that loadgen wrote"), in.lines.Err())
	case head.Version > version:
		return head, selection.Refusef("the history has format %d and this release reads up to %d: use a newer duoselect", head.Version, version)
	case err == nil && head.Cohort == nil:
		return head, in.damaged(selection.Refusef("it names no cohort"))
	case err == nil && head.Cohort.Validate() != nil:
		return head, in.damaged(head.Cohort.Validate())
	}
	return head, err
}

func (in *reader) storm(c *plan.Cohort, index plan.Index) (*Storm, error) {
	var head stormLine
	if err := in.next(&head); err != nil {
		return nil, err
	}
	if head.Storm == nil || head.Storm.Before == nil || head.Requests < 0 {
		return nil, in.damaged(selection.Refusef("a storm should start here"))
	}
	if err := head.Storm.Plan.Validate(c); err != nil {
		return nil, in.damaged(err)
	}
	for _, step := range head.Storm.Office {
		if err := step.Validate(c); err != nil {
			return nil, in.damaged(err)
		}
	}
	const trusted = 1 << 22 // a damaged count must not reserve all memory
	head.Storm.Requests = make([]Request, 0, min(head.Requests, trusted))
	var line Line
	for range head.Requests {
		line = Line{}
		if err := in.next(&line); err != nil {
			return nil, err
		}
		request, err := line.request(c, index)
		if err != nil {
			return nil, in.damaged(err)
		}
		head.Storm.Requests = append(head.Storm.Requests, request)
	}
	return head.Storm, nil
}

// advance moves to the next line that is not blank.
func (in *reader) advance() bool {
	for in.lines.Scan() {
		in.number++
		if len(bytes.TrimSpace(in.lines.Bytes())) > 0 {
			return true
		}
	}
	return false
}

func (in *reader) next(into any) error {
	if !in.advance() {
		return errors.Join(selection.Refusef("the history is truncated after line %d: copy the whole file again", in.number), in.lines.Err())
	}
	if err := json.Unmarshal(in.lines.Bytes(), into); err != nil {
		return in.damaged(err)
	}
	return nil
}

func (in *reader) damaged(cause error) error {
	return selection.Refusef("the history is truncated or damaged at line %d: %w", in.number, cause)
}
