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
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestALongHistoryIsReadByThePage(t *testing.T) {
	const all = office.HistoryPage + 7
	s := newSite(t, storetest.Cohort{Teachers: 1, Students: 2, Capacity: 1})
	refused := storetest.ByStudent(selection.Withdraw, storetest.Student(0), storetest.Teacher(0))
	storetest.Apply(t, s.store, slices.Repeat([]*selection.Command{refused}, all)...)

	for reader, path := range map[selection.Actor]string{student(0): "/student/history?", selection.Office: "/office/person?id=" + teacher(0).ID + "&"} {
		c := s.client(reader)
		base, query, _ := strings.Cut(path, "?")
		read := func(query string, want int) (links map[string]string) {
			t.Helper()
			body := c.get(base + query).body
			if got := strings.Count(body, "asked to withdraw"); got != want {
				t.Errorf("%s%s has %d events, want %d", base, query, got, want)
			}
			links = map[string]string{}
			for _, link := range regexp.MustCompile(`id="(newer|older)" href="([^"]+)"`).FindAllStringSubmatch(body, -1) {
				links[link[1]] = html.UnescapeString(link[2])
			}
			return links
		}
		first := read("?"+query, office.HistoryPage)
		second := read(first["older"], all-office.HistoryPage)
		if first["newer"] != "" || second["older"] != "" {
			t.Errorf("links past the ends: %v, %v", first, second)
		}
		read(second["newer"], office.HistoryPage)
		read(read("?"+query+"page=900", 0)["newer"], office.HistoryPage)
		for _, slip := range []string{"0", "-1", "two", "99999999999999999999"} {
			read("?"+query+"page="+slip, office.HistoryPage)
		}
	}

	for who, want := range map[selection.Actor]int{student(0): all, student(1): 0} {
		output, err := exec.Command(need.Duoselect(t), "history", who.ID, "--json", "--db", s.db).Output()
		must.Succeed(t, err)
		var printed struct{ Events []office.Event }
		if must.Succeed(t, json.Unmarshal(output, &printed)); len(printed.Events) != want {
			t.Errorf("the command gives %d events of %s, want %d", len(printed.Events), who.ID, want)
		}
	}
}
