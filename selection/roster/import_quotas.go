package roster

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

// mergeQuotas returns the teachers to whom the import gives a quota.
func (m *rosterMerge) mergeQuotas(rows []QuotaRow) map[selection.TeacherID]bool {
	if len(rows) == 0 {
		return nil
	}
	teachers := directoryOf(ofTeachers, maps.Values(m.after.Teachers), teacherListing)
	given, seen := map[selection.TeacherID]bool{}, map[selection.LimitID]QuotaRow{}
	for _, row := range rows {
		t, applies := m.teacherOf(row.source, teachers)
		if !applies || selection.TypeKey(row.Type) == "" {
			continue
		}
		id := selection.Quota{Type: row.Type}.Limit(t.ID).LimitID
		if earlier, repeated := seen[id]; repeated && !earlier.None {
			m.problems.Add(row.At.Problem("the quota of %s for %s is also at %s; keep one", sheet.Quote(t.Name), sheet.Quote(row.Type), earlier.At.Beside(row.At)))
		}
		if !row.None || seen[id].Type == "" {
			seen[id] = row
		}
		given[t.ID] = given[t.ID] || !row.None
	}
	for _, id := range slices.SortedFunc(maps.Keys(seen), func(a, b selection.LimitID) int {
		return cmp.Or(cmp.Compare(a.Teacher, b.Teacher), cmp.Compare(a.Type, b.Type))
	}) {
		m.mergeQuota(m.after.Teachers[id.Teacher], seen[id])
	}
	for _, t := range m.before.Teachers {
		for _, quota := range t.Quotas {
			if _, named := seen[quota.Limit(t.ID).LimitID]; !named && !t.Removed {
				m.Quotas.Absent++
			}
		}
	}
	return given
}

func (m *rosterMerge) mergeQuota(t selection.Teacher, row QuotaRow) {
	old, exists := t.Quota(row.Type)
	if !exists {
		old = selection.Quota{Type: row.Type, Capacity: -1}
	}
	name := selection.Textf("%s for %s ## a teacher's quota", sheet.Quote(t.Name), sheet.Quote(old.Type))
	change := Change{Person: query.TeacherPerson(t), Field: "quota", Type: old.Type}
	changes := exists
	switch {
	case row.None && exists && old.CapacitySet && !m.override:
		m.Notes.Add(row.At.Problem("the quota of %s stays %d, as the office set it; %s removes it", name, old.Capacity, selection.NextOverride))
		changes = false
	case !row.None:
		changes, change.To = m.resizes(name, old.Limit(t.ID), old.CapacitySet, row.Capacity, row.At), strconv.Itoa(row.Capacity)
	}
	if exists {
		change.From = strconv.Itoa(old.Capacity)
		m.Quotas.count(changes)
	} else if changes {
		m.Quotas.Added++
	}
	if !changes {
		return
	}
	t.Quotas = slices.DeleteFunc(slices.Clone(t.Quotas), func(q selection.Quota) bool { return q.Type == old.Type })
	if !row.None {
		t.Quotas = append(t.Quotas, selection.Quota{Type: old.Type, Capacity: row.Capacity})
		slices.SortFunc(t.Quotas, func(a, b selection.Quota) int { return cmp.Compare(a.Type, b.Type) })
	}
	m.after.Teachers[t.ID] = t
	if _, known := m.before.Teachers[t.ID]; !known {
		return // a new teacher is written with their quotas
	}
	m.Changes = append(m.Changes, change)
	resize := resizing{teacher: t.ID, studentType: old.Type, capacity: row.Capacity, removed: row.None}
	if exists && (row.None || row.Capacity > old.Capacity) {
		m.raised = append(m.raised, resize)
	} else {
		m.lowered = append(m.lowered, resize)
	}
}
