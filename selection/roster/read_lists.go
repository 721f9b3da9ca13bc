package roster

import (
	"cmp"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// ReadLists reads students' choices and teachers' rankings; either file may be
// nil. All that is wrong with them is in the lists' Problems.
func ReadLists(choices, rankings *sheet.File) Lists {
	var r reading
	chosen, ranked := listBuilder{reading: &r}, listBuilder{reading: &r}
	var layout *sheet.Layout
	var add func(sheet.Row)
	for _, row := range r.rows(choices, choiceSchema) {
		if row.Layout != layout {
			layout, add = row.Layout, chosen.choiceLayout(row)
		}
		add(row)
	}
	for _, row := range r.rows(rankings, rankingSchema) {
		ranked.addEntry(row, fieldTeacher, fieldStudent)
	}
	lists := Lists{Choices: chosen.finish(), Rankings: ranked.finish()}
	lists.Remarks = r.Remarks
	return lists
}

// listBuilder gathers lists in the order that their owners first appear.
type listBuilder struct {
	*reading
	lists []draft
	index map[string]int
}

type draft struct {
	owner   Mention
	entries []entry
}

type entry struct {
	Mention
	rank int
}

// choiceLayout returns what adds the rows of the sheet that first is from.
func (b *listBuilder) choiceLayout(first sheet.Row) func(sheet.Row) {
	columns := slices.DeleteFunc(slices.Clone(choiceFields), func(field string) bool { return !first.Has(field) })
	at := sheet.Place{File: first.Layout.File, Sheet: first.Layout.Sheet}
	switch perChoice := first.Has(fieldTeacher) && first.Has(fieldRank); {
	case perChoice && len(columns) > 0:
		b.report(at.Problem("there are both teacher_id and rank columns and a column per choice; keep one layout"))
	case perChoice:
		return func(row sheet.Row) { b.addEntry(row, fieldStudent, fieldTeacher) }
	case len(columns) == 0:
		b.report(at.Problem(
			"choices need the columns student_id, teacher_id and rank, or student_id, choice1, choice2 and so on; map other headers with %s", selection.NextColumn))
	case !slices.Equal(columns, choiceFields[:len(columns)]):
		missing := choiceFields[slices.IndexFunc(choiceFields, func(field string) bool { return !first.Has(field) })]
		b.report(at.Problem("there is no %s column, though there is a later one; choose it with %s", missing, selection.NextColumn.With(missing+"=HEADER")))
	default:
		return func(row sheet.Row) { b.addList(row, columns) }
	}
	return func(sheet.Row) {}
}

// draftOf returns the owner's list, and whether an earlier row began it.
func (b *listBuilder) draftOf(owner Mention) (*draft, bool) {
	i, begun := b.index[owner.ID]
	if !begun {
		if b.index == nil {
			b.index = map[string]int{}
		}
		i = len(b.lists)
		b.index[owner.ID], b.lists = i, append(b.lists, draft{owner: owner})
	}
	return &b.lists[i], begun
}

func (b *listBuilder) addEntry(row sheet.Row, ownerField, entryField string) {
	owner, ownerOK := b.id(row, ownerField)
	listed, listedOK := b.id(row, entryField)
	if rank, rankOK := b.rank(row); ownerOK && listedOK && rankOK {
		list, _ := b.draftOf(owner)
		list.entries = append(list.entries, entry{listed, rank})
	}
}

func (b *listBuilder) rank(row sheet.Row) (int, bool) {
	rank, problem := sheet.Count(row, fieldRank)
	if problem != nil {
		numeral := strings.TrimSuffix(strings.TrimPrefix(row.Get(fieldRank), "第"), "志愿")
		if rank = slices.Index(chineseNumerals, numeral) + 1; rank == 0 {
			b.report(*problem)
		}
	} else if rank < 1 {
		b.report(row.At(fieldRank).Problem("ranks start at 1, and this is %d", rank))
	}
	return rank, rank >= 1
}

func (b *listBuilder) addList(row sheet.Row, columns []string) {
	owner, ok := b.id(row, fieldStudent)
	var entries []entry
	for i, field := range columns {
		if sheet.SaysNothing(row.Get(field)) {
			continue
		}
		if teacher, ok := b.id(row, field); ok {
			entries = append(entries, entry{teacher, i + 1})
		}
	}
	if !ok || len(entries) == 0 {
		return
	}
	list, begun := b.draftOf(owner)
	if begun {
		b.report(owner.At.Problem("student %s already has a list at %s; keep one",
			sheet.Quote(owner.ID), list.owner.At.Beside(owner.At)))
		return
	}
	list.entries = entries
}

// finish puts each list in order. Ranks may skip, but a tie has no order.
func (b *listBuilder) finish() []List {
	lists := make([]List, len(b.lists))
	for i, d := range b.lists {
		slices.SortStableFunc(d.entries, func(x, y entry) int { return cmp.Compare(x.rank, y.rank) })
		lists[i] = List{Owner: d.owner, Entries: make([]Mention, 0, len(d.entries))}
		seen := make(map[string]int, min(len(d.entries), 8))
		for n, e := range d.entries {
			if earlier, repeated := seen[e.ID]; repeated {
				b.report(e.At.Problem("%s is repeated on the list of %s: it is also at %s",
					sheet.Quote(e.ID), sheet.Quote(d.owner.ID), d.entries[earlier].At.Beside(e.At)))
				continue
			}
			if n > 0 && d.entries[n-1].rank == e.rank {
				b.report(e.At.Problem("%s gives rank %d twice: it is also at %s",
					sheet.Quote(d.owner.ID), e.rank, d.entries[n-1].At.Beside(e.At)))
			}
			seen[e.ID], lists[i].Entries = n, append(lists[i].Entries, e.Mention)
		}
	}
	return lists
}
