package store

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

// mysqlAddress is a mysql:// URL, understood. Its Config is for the first of its hosts.
type mysqlAddress struct {
	*mysql.Config
	hosts []string
	group *group // if set, connections go to its primary
}

// parseMySQL reads mysql://user:password@host:port,host:port/name?tls=true&tls-ca=FILE.
// Its errors never quote the URL, which holds the password.
func parseMySQL(rawURL string) (address mysqlAddress, err error) {
	malformed := selection.Errorf("--db is not of the form mysql://user:password@host:port/name; in a password, write @ as %%40, / as %%2F, # as %%23, ? as %%3F and %% as %%25")
	rawURL, moreHosts := auth.CutHosts(rawURL)
	u, err := url.Parse(rawURL)
	if err != nil || len(u.Path) < 2 || u.Fragment != "" || strings.Contains(u.Path+u.RawQuery, "@") {
		return address, malformed
	}
	// u.Query would drop a pair that it cannot read, and with it the wish for TLS.
	options, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return address, malformed
	}
	for _, host := range append([]string{u.Host}, moreHosts...) {
		parsed, err := url.Parse("//" + strings.TrimSpace(host))
		if err != nil || parsed.Hostname() == "" || parsed.Fragment != "" || parsed.User != nil {
			return address, malformed
		}
		if host = net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), "3306")); slices.Contains(address.hosts, host) {
			return address, selection.Errorf("--db names one host twice: list each member of the group once")
		}
		address.hosts = append(address.hosts, host)
	}
	config := mysql.NewConfig()
	config.User, config.DBName = u.User.Username(), u.Path[1:]
	config.Passwd, _ = u.User.Password()
	config.Net, config.Timeout = "tcp", dialTimeout
	config.InterpolateParams = true // otherwise each statement takes three round trips
	config.ClientFoundRows = true   // a version check must count rows matched, not rows changed
	config.RejectReadOnly = true    // leave a demoted primary instead of failing on it for good
	config.Logger = &mysql.NopLogger{}
	config.TLS, err = mysqlTLS(options)
	address.Config = configFor(config, address.hosts[0])
	return address, err
}

// configFor is config for another host, whose certificate must name it.
func configFor(config *mysql.Config, host string) *mysql.Config {
	config = config.Clone()
	if config.Addr = host; config.TLS != nil {
		config.TLS.ServerName, _, _ = net.SplitHostPort(host)
	}
	return config
}

// String leaves out the password.
func (a mysqlAddress) String() string {
	return fmt.Sprintf("mysql://%s@%s/%s", a.User, strings.Join(a.hosts, ","), a.DBName)
}

func mysqlTLS(query url.Values) (*tls.Config, error) {
	for name := range query {
		if name != "tls" && name != "tls-ca" {
			return nil, selection.Refusef("--db takes only the options tls=true and tls-ca=FILE")
		}
	}
	switch mode := query.Get("tls"); {
	case !query.Has("tls-ca") && (mode == "" || mode == "false"):
		return nil, nil // no TLS was asked for
	case mode != "" && mode != "true":
		return nil, selection.Refusef("in --db, tls must be true; name a private authority with tls-ca=FILE")
	default:
		return auth.ClientTLS("", query.Get("tls-ca"))
	}
}
