package query

import (
	"strings"
	"testing"
)

func TestSearchIgnoresPaddingWidthAndInvisibleMarks(t *testing.T) {
	text := Searchable("B2023041 王\u3000芳 图论 算法")
	for typed, want := range map[string]bool{"王芳": true, "王 芳": true, "ｂ２０２３\u200b041": true, "算法 图论": true, "图论算法": false, "王 伟": false} {
		if HasEvery(text, strings.Fields(Searchable(typed))) != want {
			t.Errorf("%q: want %v", typed, want)
		}
	}
}
