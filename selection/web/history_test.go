package web_test

import (
	"encoding/json"
	"html"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestALongHistoryIsReadByThePage(t *testing.T) {
	const all = query.HistoryPage + 7
	s := newSite(t, storetest.Cohort{Teachers: 1, Students: 2, Capacity: 1})
	refused := storetest.ByStudent(selection.Withdraw, storetest.Student(0), storetest.Teacher(0))
	storetest.Apply(t, s.store, slices.Repeat([]*selection.Command{refused}, all)...)

	for reader, path := range map[selection.Actor]string{student(0): "/student/history?", selection.Office: "/office/person?id=" + teacher(0).ID + "&"} {
		c := s.client(reader)
		base, search, _ := strings.Cut(path, "?")
		read := func(search string, want int) (links map[string]string) {
			t.Helper()
			body := c.get(base + search).body
			if got := strings.Count(body, "asked to withdraw"); got != want {
				t.Errorf("%s%s has %d events, want %d", base, search, got, want)
			}
			links = map[string]string{}
			for _, link := range regexp.MustCompile(`id="(newer|older)" href="([^"]+)"`).FindAllStringSubmatch(body, -1) {
				links[link[1]] = html.UnescapeString(link[2])
			}
			return links
		}
		first := read("?"+search, query.HistoryPage)
		second := read(first["older"], all-query.HistoryPage)
		if first["newer"] != "" || second["older"] != "" {
			t.Errorf("links past the ends: %v, %v", first, second)
		}
		read(second["newer"], query.HistoryPage)
		read(read("?"+search+"page=900", 0)["newer"], query.HistoryPage)
		for _, slip := range []string{"0", "-1", "two", "99999999999999999999"} {
			read("?"+search+"page="+slip, query.HistoryPage)
		}
	}

	for who, want := range map[selection.Actor]int{student(0): all, student(1): 0} {
		output, err := exec.Command(need.Duoselect(t), "history", who.ID, "--json", "--db", s.db).Output()
		must.Succeed(t, err)
		var printed struct{ Events []query.Event }
		if must.Succeed(t, json.Unmarshal(output, &printed)); len(printed.Events) != want {
			t.Errorf("the command gives %d events of %s, want %d", len(printed.Events), who.ID, want)
		}
	}
}
