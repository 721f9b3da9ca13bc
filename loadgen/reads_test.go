package loadgen_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

// falsifying lets lie rewrite the body of each successful read of a route. The true ETag stays.
func falsifying(route string, lie func(truth []byte) []byte) bug {
	return func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if r.URL.Path != api.Prefix+route {
			honest.ServeHTTP(w, r)
			return
		}
		r.Header.Del("Accept-Encoding")
		r.Header.Del("If-None-Match")
		said := httptest.NewRecorder()
		honest.ServeHTTP(said, r)
		body := said.Body.Bytes()
		if said.Code == http.StatusOK {
			body = lie(body)
		}
		w.Header().Set("ETag", said.Header().Get("ETag"))
		w.WriteHeader(said.Code)
		_, _ = w.Write(body)
	}
}

func editing[Body any](route string, change func(*Body)) bug {
	return falsifying(route, func(truth []byte) []byte {
		body := decoded[Body](bytes.NewReader(truth))
		change(&body)
		lie, _ := json.Marshal(body)
		return lie
	})
}

func TestFalseReadsAreCaught(t *testing.T) {
	page := func([]byte) []byte { return []byte("<html>Please sign in</html>") }
	var firstMe sync.Map
	for name, c := range map[string]struct {
		scenario plan.Scenario
		bug      bug
		want     check.Kind
		says     string
	}{
		"another person": {plan.Mixed, editing("me", func(me *api.Me) { me.ID = "someone" }), check.FalseRead, "another person"},
		"a page for me":  {plan.Mixed, falsifying("me", page), check.FalseRead, "cannot be read"},
		"a cached me": {plan.Mixed, editing("me", func(me *api.Me) {
			first, _ := firstMe.LoadOrStore(me.ID, *me)
			*me = first.(api.Me)
		}), check.FalseRead, "while they were"},
		"a seat that was never given": {plan.Mixed, editing("me", func(me *api.Me) { me.State = selection.Confirmed }), check.FalseRead, "said CONFIRMED"},
		"a page for the list":         {plan.Rush, falsifying("teachers", page), check.FalseRead, "cannot be read"},
		"a missing teacher":           {plan.Rush, editing("teachers", func(l *api.Teachers) { l.Teachers = l.Teachers[1:] }), check.FalseRead, "left out"},
		"a wrong capacity":            {plan.Rush, editing("teachers", func(l *api.Teachers) { l.Teachers[3].Capacity++ }), check.FalseRead, "7 seats, not 6"},
		"a list that stays empty": {plan.Mixed, editing("teachers", func(l *api.Teachers) {
			for i := range l.Teachers {
				l.Teachers[i].Remain = l.Teachers[i].Capacity
			}
		}), check.StaleList, "true at no moment"},
		"not modified, for ever": {plan.Mixed, func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
			if r.Header.Get("If-None-Match") != "" {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			honest.ServeHTTP(w, r)
		}, check.StaleList, "true at no moment"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job := planted(t, c.scenario, c.bug)
			if c.scenario == plan.Mixed {
				job.Duration, job.Orders[0].Shape = 2500*time.Millisecond, plan.Shape{Clients: 8, Pace: plan.Pace{From: 600, To: 600}}
			}
			judged, r := run(t, job)
			proved := func(f check.Finding) bool {
				return f.Kind == c.want && strings.Contains(f.Message, c.says) && len(f.Proof) > 0
			}
			if counts := judged.Results[0].Counts; r.Verdict != check.Violated || len(counts) != 1 || !slices.ContainsFunc(r.Findings, proved) {
				t.Fatalf("%s with %v, want only %s: %+v", r.Verdict, counts, c.want, r.Examples())
			}
			var file bytes.Buffer
			if err := history.Write(&file, judged.Run); err != nil {
				t.Fatal(err)
			}
			read, err := history.Read(&file)
			if err != nil || !slices.ContainsFunc(loadgen.Judge(read, selection.English).Results[0].Findings, proved) {
				t.Errorf("the finding did not survive the history file: %v", err)
			}
		})
	}
}
