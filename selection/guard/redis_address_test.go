package guard

import (
	"net"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/testenv/must"
)

func TestEveryOptionThatIsAcceptedHasAnEffect(t *testing.T) {
	for _, name := range clientOptions {
		base := "redis://host?"
		if name == "conn_max_lifetime_jitter" {
			base += "conn_max_lifetime=1h&" // which bounds it
		}
		without, err := parseRedis(base)
		must.Succeed(t, err)
		if with, err := parseRedis(base + name + "=1"); err != nil || reflect.DeepEqual(with, without) {
			t.Errorf("%s=1 changes nothing (%v)", name, err)
		}
	}
}

func TestAnyOtherOptionIsRefusedByName(t *testing.T) {
	for _, name := range []string{"skip_verify", "max_retries", "dial_timeout", "pipeline_pool_size", "tls_ca"} {
		if _, err := parseRedis("rediss://me:secret@host?" + name + "=1"); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestEveryHostGetsTheDefaultPort(t *testing.T) {
	address, err := parseRedis("redis://me:s3,c%40ret@a, b,[::1],d:4?addr=e")
	must.Succeed(t, err)
	if address.String() != "a:6379,b:6379,[::1]:6379,d:4,e:6379" || address.Password != "s3,c@ret" {
		t.Errorf("read as %s", address)
	}
}

func TestAMistypedAddressIsRefusedWithoutItsPassword(t *testing.T) {
	for _, rest := range []string{
		"me:secret@a,", "me:secret@a,b:x", "me:x@a,me:secret@b", "me:x?secret=1@a", "me:secret@a?tls-ca=ca.pem", "a?password=secret",
		"a?master_name=m&password=x&secret", "a?master_name=m&password=secret%", "a?master_name=m&password=x;secret", "me:secret@a?pool_size=many",
	} {
		if address, err := parseRedis("redis://" + rest); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v, %v", rest, address, err)
		}
	}
}

func TestAUnixSocketWillDo(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "s")
	startNode(t, "redis-server", "unixsocket "+socket)
	must.Eventually(t, "the socket is there", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "unix", socket)
		return err == nil && conn.Close() == nil
	})
	if !sharesLeases(openRedis(t, "unix://"+socket), openRedis(t, "unix://"+socket+"?db=0")) {
		t.Error("two servers do not share leases")
	}
}
