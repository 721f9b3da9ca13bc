package roster

import (
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// identified is someone's ID and name, and for a row of a file where it has them.
type identified struct {
	id, name string
	removed  bool
	row      source
}

// checkNewIDs keeps one person, or one topic, from coming in under a second ID.
func (m *rosterMerge) checkNewIDs(roster Roster) {
	checkNewIDs(m, roster.Teachers, m.before.Teachers,
		func(t selection.Teacher) identified {
			return identified{id: string(t.ID), name: t.Name, removed: t.Removed}
		},
		func(t TeacherRow) identified { return identified{id: string(t.ID), name: t.Name, row: t.source} })
	checkNewIDs(m, roster.Students, m.before.Students,
		func(s selection.Student) identified {
			return identified{id: string(s.ID), name: s.Name, removed: s.Removed}
		},
		func(s StudentRow) identified { return identified{id: string(s.ID), name: s.Name, row: s.source} })
	checkNewIDs(m, roster.Topics, m.before.Topics,
		func(t selection.Topic) identified { return identified{id: string(t.ID), name: t.Title} },
		func(t TopicRow) identified { return identified{id: string(t.ID), name: t.Title, row: t.source} })
}

// checkNewIDs refuses a new ID that is another's but for case or width. It also catches one that
// is a namesake's but for leading zeros: saving a roster as CSV twice is enough to cause that.
func checkNewIDs[ID ~string, Row, Stored any](m *rosterMerge, rows []Row, stored map[ID]Stored, ofStored func(Stored) identified, ofRow func(Row) identified) {
	if !slices.ContainsFunc(rows, func(row Row) bool { _, known := stored[ID(ofRow(row).id)]; return !known }) {
		return
	}
	bare := func(who identified) [2]string { return [2]string{strings.TrimLeft(who.id, "0"), who.name} }
	byKey, namesakes := make(map[string]identified, len(stored)), make(map[[2]string]identified, len(stored))
	for _, s := range stored {
		who := ofStored(s)
		byKey[selection.IDKey(who.id)], namesakes[bare(who)] = who, who
	}
	added := make(map[string]int, max(len(rows)-len(stored), 0))
	for i, row := range rows {
		who := ofRow(row)
		if _, known := stored[ID(who.id)]; known {
			continue
		}
		at, key := who.row.At(fieldID), selection.IDKey(who.id)
		other, spelt := byKey[key]
		if earlier, ok := added[key]; ok {
			other, spelt = ofRow(rows[earlier]), true
		}
		namesake, padded := namesakes[bare(who)]
		switch {
		case spelt && other.row.Layout != nil:
			m.problems.Add(at.Problem("%s and %s at %s are one ID written twice, since case and width do not count; keep one row", sheet.Quote(who.id), sheet.Quote(other.id), other.row.At("").Beside(at)))
		case spelt:
			m.problems.Add(at.Problem("%s and %s, which the cohort has for %s, are one ID written twice, since case and width do not count; write it as the cohort does", sheet.Quote(who.id), sheet.Quote(other.id), sheet.Quote(other.name)))
		case padded && len(namesake.id) > len(who.id):
			m.problems.Add(sheet.LostZeros(at, who.id, namesake.id))
		case padded && !namesake.removed:
			m.Notes.Add(at.Problem("the cohort has this name under the ID %s too; remove that one if it is the same person", sheet.Quote(namesake.id)))
			fallthrough
		default:
			added[key] = i
		}
	}
}
