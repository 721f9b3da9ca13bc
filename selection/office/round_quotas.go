package office

import (
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// warnOfTypes finds where the quotas' types and the students' do not meet, which is usually a slip in a roster.
func (d *draft) warnOfTypes(people query.Enrolled) {
	quotas, students := map[string]bool{}, map[string]int{}
	for _, teacher := range people.Teachers {
		for _, quota := range teacher.Quotas {
			if !teacher.Removed {
				quotas[selection.TypeKey(quota.Type)] = true
			}
		}
	}
	if len(quotas) == 0 {
		return
	}
	for _, student := range people.Students {
		if !student.Removed {
			students[selection.TypeKey(student.Type)]++
		}
	}
	var unused, unbound []string
	count := 0
	for _, name := range people.Types() {
		switch key := selection.TypeKey(name); {
		case quotas[key] && students[key] == 0:
			unused = append(unused, name)
		case !quotas[key] && students[key] > 0:
			unbound, count = append(unbound, name), count+students[key]
		}
	}
	if len(unused) > 0 {
		d.warn("there are quotas for %s, but no student is of that type", strings.Join(unused, ", "))
	}
	if len(unbound) > 0 {
		d.warn("nobody has a quota for %s, so only teachers' capacities bind %s", strings.Join(unbound, ", "), query.StudentCount(count))
	}
	if blank := students[""]; blank > 0 {
		d.warn("the type of %s is blank, so no quota binds them", query.StudentCount(blank))
	}
}
