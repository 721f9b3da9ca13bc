package store

import (
	"strings"
	"testing"

	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestHostsAreListedWithCommas(t *testing.T) {
	for hosts, want := range map[string]string{
		"a": "a:3306", "a:1,b,c:3": "a:1,b:3306,c:3", "a, b": "a:3306,b:3306", "[::1]:1,[::2]": "[::1]:1,[::2]:3306",
	} {
		address, err := parseMySQL("mysql://me:s3,c%40ret@" + hosts + "/cs?tls=true")
		must.Succeed(t, err)
		if address.String() != "mysql://me@"+want+"/cs" || address.Passwd != "s3,c@ret" {
			t.Errorf("%s was read as %s", hosts, address)
		}
	}
}

func TestAMistypedListNeverShowsThePassword(t *testing.T) {
	for _, rest := range []string{
		"secret@a,/cs", "secret@,a/cs", "secret@a,b:x/cs", "secret@a,a:3306/cs", "secret@a,b", "x@y,secret@a,b/cs",
		"x/y,secret@a,b/cs", "x@a,me:secret@b/cs", "1,secret/cs@a", "secret@a/cs,mysql://me:secret@b/cs",
	} {
		if address, err := parseMySQL("mysql://me:" + rest); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v, %v", rest, address.hosts, err)
		}
	}
}

func TestAMistypedWishForTLSNeverGivesAPlainConnection(t *testing.T) {
	for _, options := range []string{"tls=true;", "tls=true;tls-ca=ca.pem", "tls-ca=100%/ca.pem", "tls-ca=", "tls-ca", "ssl=true", "tls=1"} {
		if address, err := parseMySQL("mysql://me@db/cs?" + options); err == nil && address.TLS == nil {
			t.Errorf("%s was taken for no TLS", options)
		}
	}
}

func TestAListOfServersThatAreNoGroupIsRefused(t *testing.T) {
	for _, server := range []func(testing.TB) string{need.MySQL, need.MariaDB} {
		url := server(t)
		address, err := parseMySQL(url)
		must.Succeed(t, err)
		_, port, _ := strings.Cut(address.Addr, ":")
		_, err = Create(t.Context(), strings.Replace(url, address.Addr, "127.0.0.1:"+port+",localhost:"+port, 1))
		if err == nil || !strings.Contains(err.Error(), "in no running group") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestFollowingAGroupCountsAgainstTheBudget(t *testing.T) {
	urls := []string{"mysql://me@a,b,c/cs", "mysql://me@a,b,c/ee"}
	if _, err := NewBudget(13, urls); err == nil || !strings.Contains(err.Error(), "at least 14") {
		t.Errorf("13 connections for two cohorts on a group: %v", err)
	}
}
