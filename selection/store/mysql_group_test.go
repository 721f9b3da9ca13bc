package store

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestThePrimaryIsTheOneThatTheGroupNames(t *testing.T) {
	// says is a member that reaches all of a group of size members.
	says := func(id, primary string, members int) opinion {
		return opinion{heard: true, id: id, state: "ONLINE", primary: primary, members: members, reached: members, readOnly: id != primary}
	}
	silent := opinion{heard: true, err: context.DeadlineExceeded}
	cutOff, applying := says("a", "a", 3), says("b", "b", 2)
	cutOff.reached, applying.readOnly = 1, true
	alone := opinion{heard: true, id: "a", state: "OFFLINE", members: 1, reached: 1}
	for name, c := range map[string]struct {
		opinions    []opinion
		inUse, want int
	}{
		"healthy":                              {[]opinion{says("a", "b", 3), says("b", "b", 3), says("c", "b", 3)}, nobody, 1},
		"only the primary is reached":          {[]opinion{silent, says("b", "b", 3), silent}, nobody, 1},
		"a slow primary is kept":               {[]opinion{silent, says("b", "a", 3), says("c", "a", 3)}, 0, 0},
		"a silent one is left for another":     {[]opinion{silent, says("b", "b", 2), silent}, 0, 1},
		"cut off, it still answers":            {[]opinion{cutOff, says("b", "a", 3), says("c", "a", 3)}, 0, nobody},
		"elected, but still applying":          {[]opinion{cutOff, applying, says("c", "b", 2)}, nobody, nobody},
		"woken, it is outvoted":                {[]opinion{says("a", "a", 3), says("b", "b", 2), says("c", "b", 2)}, 0, 1},
		"woken while the new one is slow":      {[]opinion{says("a", "a", 3), silent, says("c", "b", 2)}, 1, 1},
		"woken, with one word against another": {[]opinion{says("a", "a", 3), says("b", "b", 2), silent}, nobody, nobody},
		"restarted outside the group":          {[]opinion{alone, says("b", "a", 3), says("c", "a", 3)}, 0, nobody},
		"several primaries":                    {[]opinion{{err: errMultiPrimary}, {err: errMultiPrimary}}, 0, nobody},
	} {
		if got, _ := elect(c.opinions, c.inUse); got != c.want {
			t.Errorf("%s: chose %d, want %d", name, got, c.want)
		}
	}
}

func TestSeveralWritersAreRefusedByName(t *testing.T) {
	for want, settings := range map[string]topology{
		"multi-primary": {"group_replication_group_name": "g", "group_replication_single_primary_mode": "OFF"},
		"Galera":        {"wsrep_on": "ON", "auto_increment_increment": "3"},
	} {
		if err := settings.checkOneWriter(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v, want %q", settings, err, want)
		}
	}
	if err := errors.Join(
		topology{"group_replication_group_name": "g", "group_replication_single_primary_mode": "ON"}.checkOneWriter(),
		topology{"wsrep_on": "ON", "auto_increment_increment": "1"}.checkOneWriter(),
		topology{"wsrep_on": "OFF", "auto_increment_increment": "2"}.checkOneWriter(),
	); err != nil {
		t.Error(err)
	}
}
