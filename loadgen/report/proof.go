package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
)

// Proof spells out the requests that prove a finding, one to a line.
func Proof(f check.Finding) []string {
	var lines []string
	for _, l := range f.Proof {
		question := asked(l)
		if l.Token != 0 {
			question = fmt.Sprintf("token %d  %s", l.Token, question)
		}
		lines = append(lines, fmt.Sprintf("%s  server %d  %s → %s", during(l), l.Server+1, question, answered(l)))
	}
	return lines
}

func asked(l history.Line) string {
	question := strings.Join(strings.Fields(fmt.Sprint(l.Student, " ", l.Op, " ", choice(l.From, l.FromTopic), " ", choice(l.Teacher, l.Topic))), " ")
	return strings.Join(append([]string{question}, l.Backups...), " > ")
}

func choice(teacher, topic string) string {
	if topic == "" {
		return teacher
	}
	return teacher + "/" + topic
}

func answered(l history.Line) string {
	answer := strings.TrimSpace(l.Code + " " + l.Limit)
	if l.State != "" {
		answer += fmt.Sprintf(" (%s v%d)", strings.TrimSpace(l.State+" "+choice(l.Held, l.HeldTopic)), l.Version)
	}
	if l.Flaw != "" {
		answer += " (" + l.Flaw + ")"
	}
	if l.Replayed {
		answer += " replayed"
	}
	return answer
}

func during(l history.Line) string { return moment(l.Sent) + "–" + moment(l.Answered) + " ms" }

func moment(d time.Duration) string { return fmt.Sprintf("%.2f", milliseconds(d)) }

// A proofTimeline draws a finding's requests on one scale of time, so that those in flight together show.
type proofTimeline struct {
	From, To string
	Bars     []bar
}

// A bar is one request from its sending to its answer. Left and Width are percentages.
type bar struct {
	Asked, Answered, Server, During, Class string
	Token                                  history.Token
	Left, Width                            float64
}

// thinnestBar keeps a quick request visible in a long proof.
const thinnestBar = 0.6

func timelineOf(r *Report, f check.Finding) *proofTimeline {
	if len(f.Proof) == 0 {
		return nil
	}
	lines := slices.SortedStableFunc(slices.Values(f.Proof), func(a, b history.Line) int { return cmp.Compare(a.Sent, b.Sent) })
	from, to := lines[0].Sent, lines[0].Answered
	for _, l := range lines {
		to = max(to, l.Answered)
	}
	percent := func(d time.Duration) float64 { return math.Round(1000*float64(d)/float64(max(to-from, 1))) / 10 }
	t := &proofTimeline{From: moment(from) + " ms", To: moment(to) + " ms"}
	for _, l := range lines {
		t.Bars = append(t.Bars, bar{
			Asked: asked(l), Answered: answered(l), Server: r.serverName(l.Server), During: during(l), Class: l.Code, Token: l.Token,
			Left: min(percent(l.Sent-from), 100-thinnestBar), Width: max(percent(l.Answered-l.Sent), thinnestBar),
		})
	}
	return t
}
