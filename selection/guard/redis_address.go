package guard

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

// redisAddress is --redis, understood: one server, some nodes of a cluster, or some sentinels.
type redisAddress redis.UniversalOptions

// errSentinel is for a sentinel that was given as if it were a server.
var errSentinel = selection.Refusef("--redis names a Sentinel: add ?master_name=NAME, and &password=… if the servers behind it have one")

// parseRedis never quotes the URL in an error, as it holds passwords.
func parseRedis(rawURL string) (*redisAddress, error) {
	malformed := selection.Errorf("--redis is not of the form redis://user:password@host:port/0, or rediss://…?tls-ca=FILE for TLS; in a password, write @ as %%40, / as %%2F, # as %%23, ? as %%3F and %% as %%25")
	rawURL, moreHosts := auth.CutHosts(rawURL)
	u, err := url.Parse(rawURL)
	if err != nil || u.Fragment != "" || strings.Contains(u.Path+u.RawQuery, "@") {
		return nil, malformed
	}
	query := u.Query()
	caFile, master, user, password := query.Get("tls-ca"), query.Get("master_name"), query.Get("username"), query.Get("password")
	moreHosts = append(moreHosts, query["addr"]...)
	for _, own := range []string{"tls-ca", "master_name", "username", "password", "addr"} {
		query.Del(own)
	}
	u.RawQuery = query.Encode()
	one, err := redis.ParseURL(u.String())
	if err != nil || (caFile != "" && one.TLSConfig == nil) || (master == "" && user+password != "") {
		return nil, malformed
	}
	a := &redisAddress{
		Addrs: append([]string{one.Addr}, moreHosts...), DB: one.DB, Username: one.Username, Password: one.Password, MasterName: master,
		ClientName: one.ClientName, Protocol: one.Protocol, PoolSize: one.PoolSize, MinIdleConns: one.MinIdleConns, ConnMaxIdleTime: one.ConnMaxIdleTime,
		MaxRetries:    -1, // a script that timed out may have run
		DialerRetries: 1, DialTimeout: redisTimeout, ContextTimeoutEnabled: true, DisableIdentity: true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}
	if master != "" {
		a.SentinelUsername, a.SentinelPassword, a.Username, a.Password = one.Username, one.Password, user, password
	}
	if one.TLSConfig != nil {
		name := u.Hostname()
		if master != "" || len(moreHosts) > 0 {
			name = "" // each host is checked against its own name
		}
		a.TLSConfig, err = auth.ClientTLS(name, caFile)
	}
	return a, err
}

func (a *redisAddress) String() string { return strings.Join(a.Addrs, ",") }

// connect returns a client that has passed the probe. A lone host is asked what it is, since
// one node of a cluster looks like a server until a key belongs to another.
func (a *redisAddress) connect(ctx context.Context) (redis.UniversalClient, error) {
	options := redis.UniversalOptions(*a)
	client := redis.NewUniversalClient(&options)
	var err error
	if len(a.Addrs) == 1 && a.MasterName == "" {
		switch hello, _ := client.Do(ctx, "HELLO").Val().(map[any]any); hello["mode"] { // the probe reports any failure
		case "cluster":
			options.IsClusterMode, err = true, client.Close()
			client = redis.NewUniversalClient(&options)
		case "sentinel":
			err = errSentinel
		}
	}
	if err == nil {
		err = probe(ctx, client)
	}
	if err != nil {
		return nil, errors.Join(err, client.Close())
	}
	return client, nil
}
