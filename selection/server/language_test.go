package server

import (
	"fmt"
	"testing"

	"github.com/duoselect/duoselect/selection"
)

func TestMoreHeadersThanAreKeptEachGetTheirOwnLanguage(t *testing.T) {
	var matched matchedLangs
	for i := range 10 * len(matched) {
		want := []selection.Lang{selection.Chinese, selection.English}[i%2]
		header := fmt.Appendf(nil, "%s,fr;q=0.%03d", want, i)
		if first, again := matched.of(header), matched.of(header); first != want || again != want {
			t.Fatalf("%s gave %s and then %s", header, first, again)
		}
	}
}
