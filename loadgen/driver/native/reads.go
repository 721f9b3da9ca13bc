package native

import (
	"hash/maphash"
	"net/http"
	"slices"
	"sync"

	"github.com/goccy/go-json"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// shown takes from a successful read what the checker needs.
func (c *conn) shown(call *driver.Call, response response) history.Answer {
	if call.Op == plan.ReadTeachers || call.Op == plan.ReadTopics {
		return c.shownList(call.Op, response)
	}
	c.fields = replyFields{}
	badJSON := json.Unmarshal(response.Body(), &c.fields)
	state, badState := history.ParseState(c.fields.State)
	switch {
	case badJSON != nil, call.Op == plan.ReadRound && c.fields.Phase == "":
		return flawed(history.Unreadable)
	case call.Op == plan.ReadRound:
		return flawed(history.NoFlaw)
	}
	switch who := c.actor(call.Sender()); {
	case c.fields.ID != "" && (c.fields.ID != who.ID || c.fields.Role != string(who.Role)):
		return flawed(history.SomeoneElse)
	case c.fields.ID == "" || badState != nil || state == history.NoState:
		return flawed(history.Unreadable)
	}
	return history.Answer{State: state, Held: c.index.Choice(c.fields.Teacher, c.fields.Topic), Version: c.fields.Version}
}

func flawed(flaw history.Flaw) history.Answer { return history.Answer{Held: plan.Nobody, Flaw: flaw} }

// shownList takes "not modified" to show again the list that the connection has.
func (c *conn) shownList(op plan.Op, response response) history.Answer {
	switch {
	case response.StatusCode() != http.StatusNotModified:
		c.list = c.lists.number(response.Body(), func() (history.Listing, history.Flaw) { return c.parseList(op, response) })
		c.etag = string(response.Header.Peek("ETag"))
	case c.etag == "":
		return flawed(history.Unreadable)
	}
	return c.list
}

type listedSeats struct {
	ID       string `json:"id"`
	Teacher  string `json:"teacher_id"`
	Capacity *int32 `json:"capacity"`
	Remain   *int32 `json:"remain"`
}

func (c *conn) parseList(op plan.Op, response response) (history.Listing, history.Flaw) {
	var list struct {
		Teachers []listedSeats `json:"teachers"`
		Topics   []listedSeats `json:"topics"`
	}
	body, err := response.BodyUncompressed()
	if err != nil || json.Unmarshal(body, &list) != nil {
		return history.Listing{}, history.Unreadable
	}
	if op == plan.ReadTopics {
		return listingOf(list.Topics, len(c.cohort.Topics), func(row listedSeats) int {
			return int(c.index.Choice(row.Teacher, row.ID)) - len(c.cohort.Teachers)
		})
	}
	return listingOf(list.Teachers, len(c.cohort.Teachers), func(row listedSeats) int { return int(c.index.Teacher(row.ID)) })
}

// listingOf puts rows in the cohort's order. Those with a negative position take no part in the storm.
func listingOf(rows []listedSeats, size int, position func(listedSeats) int) (history.Listing, history.Flaw) {
	listing, seen := history.Listing{Capacity: make([]int32, size), Remain: make([]int32, size)}, make([]bool, size)
	for _, row := range rows {
		switch i := position(row); {
		case row.Capacity == nil || row.Remain == nil:
			return listing, history.Unreadable
		case i < 0:
		case seen[i]:
			return listing, history.Incomplete
		default:
			listing.Capacity[i], listing.Remain[i], seen[i] = *row.Capacity, *row.Remain, true
		}
	}
	if slices.Contains(seen, false) {
		return listing, history.Incomplete
	}
	return listing, history.NoFlaw
}

// lists numbers the distinct lists of one storm, so that each is parsed once.
// They are told apart by their bodies, since a wrong one may bear the right ETag.
type lists struct {
	seed     maphash.Seed
	mu       sync.Mutex
	answers  map[uint64]history.Answer
	listings []history.Listing
}

func newLists() *lists { return &lists{seed: maphash.MakeSeed(), answers: map[uint64]history.Answer{}} }

func (l *lists) number(body []byte, parse func() (history.Listing, history.Flaw)) history.Answer {
	key := maphash.Bytes(l.seed, body)
	l.mu.Lock()
	defer l.mu.Unlock()
	answer, known := l.answers[key]
	if !known {
		listing, flaw := parse()
		if answer = flawed(flaw); flaw == history.NoFlaw {
			l.listings = append(l.listings, listing)
			answer.Version = int64(len(l.listings))
		}
		l.answers[key] = answer
	}
	return answer
}

// Listings implements driver.ListReader.
func (d *Driver) Listings() []history.Listing { return d.lists.listings }
