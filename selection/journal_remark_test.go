package selection

import "testing"

func TestRemarksAreWordedInTheReadersLanguage(t *testing.T) {
	for _, c := range []struct {
		entry            Entry
		english, chinese string
	}{
		{Entry{Facts: EntryFacts{Source: FromStable}}, "", ""},
		{Entry{Reason: "100% {student}"}, "100% {student}", "100% {student}"},
		{Entry{Facts: EntryFacts{Capacity: &Change[int]{0, 0}}}, "0 → 0", "0 → 0"},
		{Entry{Facts: EntryFacts{Capacity: &Change[int]{1, 2}}, Reason: "dean"}, "1 → 2: dean", "1 → 2：dean"},
		{Entry{Facts: EntryFacts{Capacity: &Change[int]{1, 2}}, LegacyText: "1 → 2: dean"}, "1 → 2: dean", "1 → 2: dean"},
		{Entry{Facts: EntryFacts{Remain: &Change[int]{-7, 2}}}, "remain -7 → 2", "剩余名额 -7 → 2"},
		{Entry{Facts: EntryFacts{Remain: &Change[int]{2, 2}}}, "remain unchanged", "剩余名额不变"},
		{Entry{Facts: EntryFacts{Cause: CauseListKept}}, "the list of choices stays on file", "志愿仍然有效"},
		{Entry{Facts: EntryFacts{Key: "journal(token)"}}, "restored the unique key on journal(token)", "已恢复 journal(token) 上的唯一键"},
		{
			Entry{Facts: EntryFacts{Repeat: &RepeatedToken{"ab", "S1", 2}}},
			"token ab of student S1 was decided 2 times; the first answer stands", "学生 S1 的令牌 ab 被处理了 2 次，以第一次的结果为准",
		},
	} {
		if got := c.entry.Remark(); got.String() != c.english || got.In(Chinese) != c.chinese {
			t.Errorf("got %q and %q, want %q and %q", got, got.In(Chinese), c.english, c.chinese)
		}
	}
}

// MySQL would refuse a longer one, and SQLite would not.
func TestEveryNoteFitsTheActionColumn(t *testing.T) {
	for _, actions := range [][]Action{amendments, otherNotes} {
		for _, action := range actions {
			if len(action) > 16 {
				t.Errorf("%q is too long", action)
			}
		}
	}
}
