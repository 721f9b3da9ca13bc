package selection_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
)

func TestAnIDIsFoundByAnySpellingAndAnExactOneWins(t *testing.T) {
	known := selection.Spellings{}
	for _, id := range []string{"B2023041", "ab1", "AB1", "A 1", "007"} {
		known.Add(id)
	}
	for typed, want := range map[string]string{
		"b2023041": "B2023041", "Ｂ２０２３０４１": "B2023041", "\u202dB2023041\u202c\u00a0": "B2023041", "B2023\u200b041": "B2023041",
		"ab1": "ab1", "\tAB1\n": "AB1", "Ab1": "", "A1": "", "7": "", "": "",
	} {
		if got, found := known.Find(typed); got != want || found != (want != "") {
			t.Errorf("%q finds %q, want %q", typed, got, want)
		}
	}
}

func TestNamesAgree(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"王　芳", "王芳"}: true, {"王 芳老师", "王芳"}: true, {"林晚舟（教授）", "林晚舟"}: true, {"买买提•艾力", "买买提·艾力"}: true,
		{"FENN, Ada", "Ada Fenn"}: true, {"Dr. Zoe A. Marsh", "Zoë Marsh"}: true,
		{"王芳芳", "王芳"}: false, {"王 芳", "王 伟"}: false, {"Ada Stone", "Ada Fenn"}: false, {"?", "Ada"}: false,
	} {
		if selection.NamesAgree(pair[0], pair[1]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}
