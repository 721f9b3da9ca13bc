package need_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/duoselect/duoselect/testenv/need"
)

// observer records how a helper ended the test that it was given.
type observer struct {
	testing.TB
	ending string
}

func (o *observer) Skip(args ...any) {
	o.ending = "skip: " + fmt.Sprint(args...)
	runtime.Goexit()
}

func (o *observer) Fatalf(format string, args ...any) {
	o.ending = "fail: " + fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestMissingServiceSkipsUnlessForbidden(t *testing.T) {
	for noSkip, want := range map[string]string{"": "skip: needs Redis: run", "1": "fail: needs Redis: run"} {
		t.Setenv("DUOSELECT_TEST_REDIS", "")
		t.Setenv("DUOSELECT_TEST_SKIP_LOG", "")
		t.Setenv("DUOSELECT_TEST_NO_SKIP", noSkip)
		seen := &observer{TB: t}
		var done sync.WaitGroup
		done.Go(func() { need.Redis(seen) })
		done.Wait()
		if !strings.HasPrefix(seen.ending, want) {
			t.Errorf("DUOSELECT_TEST_NO_SKIP=%q ended the test with %q, want %q…", noSkip, seen.ending, want)
		}
	}
}

func TestEachDatabaseIsItsOwn(t *testing.T) {
	seen := map[string]bool{}
	for range 2 {
		need.Databases(t, func(t *testing.T, url string) {
			if seen[url] {
				t.Errorf("%s was handed out twice", url)
			}
			seen[url] = true
		})
	}
}
