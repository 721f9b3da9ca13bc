package guard

import (
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// commandsUsed is what the package's scripts call, and what it sends without one.
func commandsUsed(t *testing.T) map[string]bool {
	used := map[string]bool{"SREM": true, "SET": true}
	sources, err := filepath.Glob("*.*")
	must.Succeed(t, err)
	for _, name := range sources {
		source, err := os.ReadFile(name)
		must.Succeed(t, err)
		for _, call := range regexp.MustCompile(`redis\.call\('(\w+)'`).FindAllSubmatch(source, -1) {
			used[string(call[1])] = true
		}
	}
	return used
}

func TestRedisIsUpOnlyWhenRealWorkWouldSucceed(t *testing.T) {
	need.Program(t, "redis-server")
	server, err := testenv.StartRedis(t.Context(), testenv.Options{Kind: testenv.Local})
	must.Succeed(t, err)
	defer server.Close()
	admin := openRedis(t, server.URL()).client()
	grant := func(more ...any) {
		documented := []any{"ACL", "SETUSER", "app", "reset", "on", ">secret", "~duoselect:*",
			"+@read", "+@write", "+@scripting", "+@connection", "+time", "-@dangerous"}
		must.Succeed(t, admin.Do(t.Context(), append(documented, more...)...).Err())
	}
	address, err := url.Parse(server.URL())
	must.Succeed(t, err)
	address.User = url.UserPassword("app", "secret")

	grant("-@scripting")
	_, err = OpenRedis(address.String(), slog.New(slog.DiscardHandler))
	if err == nil || !strings.Contains(err.Error(), "+@scripting") || strings.Contains(err.Error(), "secret") {
		t.Errorf("starting without scripting: %v", err)
	}

	grant()
	r := openRedis(t, address.String())
	must.Succeed(t, r.reconnect(t.Context()))
	for command := range commandsUsed(t) {
		if grant("-" + command); r.reconnect(t.Context()) == nil {
			t.Errorf("the probe passes without %s", command)
		}
	}

	grant("-@scripting")
	expect(t, New(Limit{}, r).Admit("c", []Claim{claim("a", 1)}), "go")
	if r.reconnect(t.Context()) == nil || !r.Fallback() {
		t.Error("Redis counts as back without scripting")
	}
	grant()
	must.Eventually(t, "Redis is back", func() bool { return !r.Fallback() })

	must.Succeed(t, admin.ConfigSet(t.Context(), "maxmemory", "1").Err())
	if r.reconnect(t.Context()) == nil {
		t.Error("the probe passes on a full Redis")
	}
}
