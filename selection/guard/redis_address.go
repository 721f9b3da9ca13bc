package guard

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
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

// errMalformed never quotes the URL, as that holds passwords.
var errMalformed = selection.Errorf("--redis is not of the form redis://user:password@host:port/0, or rediss://…?tls-ca=FILE for TLS; in a password, write @ as %%40, / as %%2F, # as %%23, ? as %%3F and %% as %%25")

// ownOptions are the URL's options that this package reads.
var ownOptions = []string{"tls-ca", "master_name", "username", "password", "addr"}

// clientOptions are those of go-redis that clientSettings passes on. The others would
// change retries or the check of certificates, or concern calls that the guard never makes.
var clientOptions = []string{
	"db", "protocol", "client_name", "auth_empty_password", "read_timeout", "write_timeout", "read_buffer_size", "write_buffer_size",
	"pool_fifo", "pool_size", "pool_timeout", "min_idle_conns", "max_idle_conns", "max_active_conns", "max_concurrent_dials",
	"conn_max_idle_time", "idle_timeout", "conn_max_lifetime", "max_conn_age", "conn_max_lifetime_jitter", "conn_max_lifetime_reap_interval",
}

func parseRedis(rawURL string) (*redisAddress, error) {
	rawURL, moreHosts := auth.CutHosts(rawURL)
	u, err := url.Parse(rawURL)
	if err != nil || u.Fragment != "" || strings.Contains(u.Path+u.RawQuery, "@") {
		return nil, errMalformed
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, errMalformed
	}
	a, err := parseFirstHost(*u, query)
	if err != nil {
		return nil, err
	}
	for _, host := range append(moreHosts, query["addr"]...) {
		other, err := redis.ParseURL("redis://" + strings.TrimSpace(host))
		if err != nil || strings.TrimSpace(host) == "" || strings.ContainsAny(host, "@/?#") {
			return nil, errMalformed
		}
		a.Addrs = append(a.Addrs, other.Addr)
	}
	if a.MasterName = query.Get("master_name"); a.MasterName != "" {
		a.SentinelUsername, a.SentinelPassword = a.Username, a.Password
		a.Username, a.Password = query.Get("username"), query.Get("password")
	} else if query.Has("username") || query.Has("password") {
		return nil, errMalformed
	}
	switch {
	case u.Scheme != "rediss" && query.Has("tls-ca"):
		return nil, errMalformed
	case u.Scheme == "rediss" && a.isOneHost():
		a.TLSConfig, err = auth.ClientTLS(u.Hostname(), query.Get("tls-ca"))
	case u.Scheme == "rediss": // each host is checked against its own name
		a.TLSConfig, err = auth.ClientTLS("", query.Get("tls-ca"))
	}
	return a, err
}

// parseFirstHost has go-redis read the URL without ownOptions, and refuses an option that would have no effect.
func parseFirstHost(u url.URL, query url.Values) (*redisAddress, error) {
	rest := maps.Clone(query)
	for _, name := range ownOptions {
		rest.Del(name)
	}
	u.RawQuery = rest.Encode()
	parsed, err := redis.ParseURL(u.String())
	// Beside password=, a name that go-redis does not know may be the rest of a password with & in it.
	if err != nil && query.Has("password") {
		return nil, errMalformed
	}
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		if !slices.Contains(clientOptions, name) {
			return nil, selection.Refusef("--redis does not take the option %q: remove it", name)
		}
	}
	if err != nil {
		return nil, errMalformed
	}
	return clientSettings(parsed), nil
}

func clientSettings(o *redis.Options) *redisAddress {
	return &redisAddress{
		Addrs: []string{o.Addr}, DB: o.DB, Username: o.Username, Password: o.Password, AuthEmptyPassword: o.AuthEmptyPassword,
		Protocol: o.Protocol, ClientName: o.ClientName,
		ReadTimeout: o.ReadTimeout, WriteTimeout: o.WriteTimeout, ReadBufferSize: o.ReadBufferSize, WriteBufferSize: o.WriteBufferSize,
		PoolFIFO: o.PoolFIFO, PoolSize: o.PoolSize, PoolTimeout: o.PoolTimeout, MaxConcurrentDials: o.MaxConcurrentDials,
		MinIdleConns: o.MinIdleConns, MaxIdleConns: o.MaxIdleConns, MaxActiveConns: o.MaxActiveConns,
		ConnMaxIdleTime: o.ConnMaxIdleTime, ConnMaxLifetime: o.ConnMaxLifetime,
		ConnMaxLifetimeJitter: o.ConnMaxLifetimeJitter, ConnMaxLifetimeReapInterval: o.ConnMaxLifetimeReapInterval,

		MaxRetries:    -1, // a script that timed out may have run
		DialerRetries: 1, DialTimeout: redisTimeout, ContextTimeoutEnabled: true, DisableIdentity: true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}
}

func (a *redisAddress) isOneHost() bool { return len(a.Addrs) == 1 && a.MasterName == "" }

func (a *redisAddress) String() string { return strings.Join(a.Addrs, ",") }

// connect returns a client that has passed the probe. A lone host is asked what it is, since
// one node of a cluster looks like a server until a key belongs to another.
func (a *redisAddress) connect(ctx context.Context) (redis.UniversalClient, error) {
	options := redis.UniversalOptions(*a)
	client := redis.NewUniversalClient(&options)
	var err error
	if a.isOneHost() {
		switch serverMode(ctx, client) {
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

// serverMode is "standalone", "cluster" or "sentinel". It is empty after a failure, which the probe then reports.
func serverMode(ctx context.Context, client redis.UniversalClient) string {
	hello := redis.NewMapStringInterfaceCmd(ctx, "HELLO") // it reads the reply of either protocol
	_ = client.Process(ctx, hello)
	mode, _ := hello.Val()["mode"].(string)
	return mode
}
