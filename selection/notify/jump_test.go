package notify

import (
	"slices"
	"testing"
)

func TestJump(t *testing.T) {
	steady := func(rise int64, samples int) []int64 { return slices.Repeat([]int64{rise}, samples) }
	for name, test := range map[string]struct {
		rises        []int64
		starts       int
		stillJumping bool
	}{
		"a trickle":                  {steady(10, 1000), 0, false},
		"a burst":                    {slices.Concat(steady(0, 10), steady(200, 3)), 1, true},
		"a burst that ends":          {slices.Concat(steady(0, 10), steady(200, 3), steady(0, 6)), 1, false},
		"hovering at the floor":      {slices.Repeat(slices.Concat(steady(21, 5), steady(18, 5)), 4), 1, true},
		"a load that becomes usual":  {steady(500, 1000), 1, false},
		"a jump above what is usual": {slices.Concat(steady(15, 1000), steady(30, 10), steady(200, 3)), 1, true},
		"a restarted server":         {slices.Concat(steady(1, 10), steady(-900_000, 1), steady(200, 1)), 1, true},
	} {
		var j jump
		total, starts := int64(1_000_000), 0
		for _, rise := range test.rises {
			was := j.on
			total += rise
			if j.observe(total); j.on && !was {
				starts++
			}
		}
		if starts != test.starts || j.on != test.stillJumping {
			t.Errorf("%s: %d jumps, still on: %v", name, starts, j.on)
		}
	}
}
