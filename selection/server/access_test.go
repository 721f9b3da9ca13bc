package server_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

var small = storetest.Cohort{Teachers: 2, Students: 3, Capacity: 2}

func TestBadRequestsGetTheirCodeAndChangeNothing(t *testing.T) {
	s := sqliteSite(t, small)
	n := s.serve("--rate-limit=off")
	student, neighbour, teacher, office := n.student(0), n.student(1), n.teacher(1), n.signIn(selection.Office)
	taken := student.selects(0)
	taken.expect(selection.OK)
	with := func(i intent, change func(*intent)) intent { change(&i); return i }
	for name, c := range map[string]struct {
		intent intent
		code   selection.Code
	}{
		"no session":       {with(neighbour.selects(0), func(i *intent) { i.session = "" }), selection.Unauthorized},
		"a forged session": {with(neighbour.selects(0), func(i *intent) { i.session = "AAAA" + i.session }), selection.Unauthorized},
		"no token":         {with(neighbour.selects(0), func(i *intent) { i.token = "" }), selection.TokenMissing},
		"a forged token":   {with(neighbour.selects(0), func(i *intent) { i.token = strings.Repeat("A", len(i.token)) }), selection.TokenInvalid},
		"another's token":  {with(neighbour.selects(0), func(i *intent) { i.token = student.token() }), selection.TokenInvalid},
		"a reused token":   {with(student.withdraws(0), func(i *intent) { i.token = taken.token }), selection.TokenReused},
		"a student judges": {student.judges(selection.Confirm, 0), selection.Forbidden},
		"a teacher picks":  {teacher.selects(1), selection.Forbidden},
		"the office picks": {office.selects(1), selection.Forbidden},
		"not their own":    {teacher.judges(selection.Reject, 0), selection.NotHeld},
		"unknown student":  {teacher.judges(selection.Confirm, 99), selection.UnknownStudent},
		"unknown teacher":  {neighbour.intend(selection.Select, `{"teacher_id":"x' OR '1'='1"}`), selection.UnknownTeacher},
		"an old round":     {neighbour.intend(selection.Select, `{"teacher_id":"T0000","round":"earlier"}`), selection.Stale},
		"broken JSON":      {neighbour.intend(selection.Select, `{"teacher_id":`), selection.BadRequest},
		"two documents":    {neighbour.intend(selection.Select, `{"teacher_id":"T0000"}{}`), selection.BadRequest},
		"deep JSON":        {neighbour.intend(selection.Select, strings.Repeat("[", 60_000)), selection.BadRequest},
		"a numeric ID":     {neighbour.intend(selection.Select, `{"teacher_id":7}`), selection.BadRequest},
		"no ID":            {neighbour.intend(selection.Select, `null`), selection.BadRequest},
		"a long ID":        {neighbour.intend(selection.Select, api.Decision{Teacher: selection.TeacherID(strings.Repeat("x", 65))}), selection.BadRequest},
		"a large body":     {neighbour.intend(selection.Select, `{"teacher_id":"T0000"}`+strings.Repeat(" ", 66_000)), selection.BadRequest},
	} {
		if r := c.intent.settle(); r.Code != c.code || r.Message == "" {
			t.Errorf("%s: got %d %s, want %s", name, r.status, r.body, c.code)
		}
	}
	for _, r := range []reply{student.get("applicants"), student.get("audit"), teacher.get("audit"), teacher.call(http.MethodPost, "rehearsal/reset", "{}")} {
		expect(t, r, selection.Forbidden)
	}
	for _, path := range []string{"teachers", "seats", "me", "applicants", "audit"} {
		expect(t, n.send(http.MethodGet, path, nil), selection.Unauthorized)
	}
	expect(t, student.get("nothing"), selection.NotFound)
	if r := student.get("select"); r.status != http.StatusMethodNotAllowed {
		t.Errorf("GET select: %d", r.status)
	}
	if r := student.get("me", "X-Padding", strings.Repeat("x", 9000)); r.status != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("large headers: %d", r.status)
	}
	if changed := s.count("SELECT COUNT(*) FROM journal WHERE code = 'ok'"); changed != 1 {
		t.Errorf("%d requests took effect", changed)
	}
	s.expectSeats(0, 1)
}

func TestReissuingOrSigningOutEndsASessionOnEveryServer(t *testing.T) {
	s := sqliteSite(t, small)
	one, other := s.serve(), s.serve()
	student, leaver := one.student(0), one.student(1)
	taking, oldCode := student.selects(0), s.codes[student.actor]
	s.issueCodes(student.actor)
	expect(t, taking.once(), selection.Unauthorized)
	expect(t, student.on(other).get("me"), selection.Unauthorized)
	expect(t, other.trySignIn(student.actor, oldCode), selection.Unauthorized)
	other.student(0).selects(0).expect(selection.OK)

	otherDevice := one.student(1)
	expect(t, leaver.call(http.MethodDelete, "sessions", nil), selection.OK)
	expect(t, leaver.on(other).get("me"), selection.Unauthorized)
	otherDevice.selects(0).expect(selection.OK)
}

func TestAnIDSignsInHoweverItIsSpelt(t *testing.T) {
	s := sqliteSite(t, small)
	n := s.serve()
	stored := n.student(1).actor
	for _, typed := range []string{"s000001", "Ｓ０００００１", "\u202aS000001\u202c "} {
		spelt := selection.Actor{Role: stored.Role, ID: typed}
		session := decode[api.Session](t, n.trySignIn(spelt, s.codes[stored])).Session
		if me := decode[api.Me](t, user{n, stored, session}.get("me")); me.ID != stored.ID {
			t.Errorf("%q signed in as %q", typed, me.ID)
		}
		expect(t, n.trySignIn(spelt, s.codes[n.student(0).actor]), selection.Unauthorized)
	}
}

func TestAReplacedRehearsalIsNoticed(t *testing.T) {
	s := sqliteSite(t, small)
	n := s.serve()
	taking := n.student(0).selects(0)
	n.site = newSite(t, s.db, "", small)
	expect(t, taking.once(), selection.Unauthorized)
	n.student(0).selects(0).expect(selection.OK)
}

func TestACookieServesOnlyItsOwnSite(t *testing.T) {
	s := sqliteSite(t, small)
	n, actor := s.serve(), studentActor(0)
	request := api.SignIn{Role: actor.Role, ID: " " + actor.ID, Code: s.codes[actor], Cookie: true}
	expect(t, n.send(http.MethodPost, "sessions", request, "Sec-Fetch-Site", "cross-site"), selection.Forbidden)
	r := n.send(http.MethodPost, "sessions", request)
	cookie, err := http.ParseSetCookie(r.header.Get("Set-Cookie"))
	must.Succeed(t, err)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure || decode[api.Session](t, r).Session != "" {
		t.Errorf("cookie %s with %s", cookie, r.body)
	}
	for origin, want := range map[string]int{n.url: http.StatusOK, "http://elsewhere.example": http.StatusForbidden} {
		if r := n.send(http.MethodPost, "tokens", nil, "Cookie", cookie.Name+"="+cookie.Value, "Origin", origin); r.status != want {
			t.Errorf("from %s: %d", origin, r.status)
		}
	}
}

func TestACampusBehindOneAddressIsServedWhileAScriptIsSlowed(t *testing.T) {
	const campus, clients = 5000, 100
	s := newSite(t, need.MySQL(t), need.Redis(t), storetest.Cohort{Teachers: 50, Students: campus + 1, Capacity: campus / 50})
	n := s.serve()
	// The script shares the students' address and user agent, and guesses at their accounts.
	must.Eventually(t, "guesses are limited", func() bool { return n.trySignIn(studentActor(0), "WRONG").Code == selection.RateLimited })
	for i := range 25 {
		n.trySignIn(studentActor(i), "WRONG")
	}
	expect(t, n.trySignIn(studentActor(99), "WRONG"), selection.RateLimited)
	script := n.student(campus)
	must.Eventually(t, "decisions are limited", func() bool { return script.withdraws(0).once().Code == selection.RateLimited })
	must.Eventually(t, "reads are limited", func() bool {
		atOnce(50, func(int) reply { return script.get("teachers") })
		return script.get("me").Code == selection.RateLimited
	})

	atOnce(clients, func(client int) bool {
		for i := client; i < campus && !t.Failed(); i += clients {
			taking := n.student(i).selects(i % 50)
			if r := taking.once(); r.Code != selection.Busy {
				expect(t, r, selection.OK)
			} else {
				taking.expect(selection.OK)
			}
		}
		return true
	})
	if seated := s.count("SELECT COUNT(*) FROM choose_record WHERE status = 'SELECTED'"); seated != campus {
		t.Errorf("%d are seated", seated)
	}
}

func TestForwardedAddressesCountOnlyFromATrustedProxy(t *testing.T) {
	s := sqliteSite(t, small)
	guess := func(n *node, forwarded func(i int) string) (last reply) {
		for i := range 21 {
			last = n.trySignIn(studentActor(100+i), "WRONG", "X-Forwarded-For", forwarded(i))
		}
		return last
	}
	each := func(i int) string { return fmt.Sprintf("192.0.2.%d", i) }
	if r := expect(t, guess(s.serve(), each), selection.RateLimited); r.header.Get("Strict-Transport-Security") != "" {
		t.Error("HSTS on plain HTTP")
	}
	behind := s.serve("--trusted-proxy=127.0.0.1")
	if r := expect(t, guess(behind, each), selection.Unauthorized); r.header.Get("Strict-Transport-Security") == "" {
		t.Error("no HSTS behind a TLS proxy")
	}
	expect(t, guess(behind, func(i int) string { return each(i) + ", 198.51.100.1" }), selection.RateLimited)
}

// certificate is self-signed for 127.0.0.1, and trusted by the tests' client.
var certificate = sync.OnceValues(func() (certPEM, keyPEM []byte) {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	template.Subject.CommonName = "duoselect test"
	cert, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})
})

func trustCertificate() *tls.Config {
	certPEM, _ := certificate()
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM(certPEM)
	return config
}

func certificateFiles(t *testing.T) (certFile, keyFile string) {
	dir := t.TempDir()
	certFile, keyFile = filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	certPEM, keyPEM := certificate()
	must.Succeed(t, os.WriteFile(certFile, certPEM, 0o600))
	must.Succeed(t, os.WriteFile(keyFile, keyPEM, 0o600))
	return certFile, keyFile
}

func TestHTTPS(t *testing.T) {
	s := sqliteSite(t, small)
	certFile, keyFile := certificateFiles(t)
	n, actor := s.serve("--tls-cert", certFile, "--tls-key", keyFile), studentActor(0)
	n.student(0).selects(0).expect(selection.OK)
	r := n.send(http.MethodPost, "sessions", api.SignIn{Role: actor.Role, ID: actor.ID, Code: s.codes[actor], Cookie: true})
	if !strings.HasPrefix(n.url, "https://") || r.header.Get("Strict-Transport-Security") == "" || !strings.Contains(r.header.Get("Set-Cookie"), "secure") {
		t.Errorf("%s answers with %v", n.url, r.header)
	}
}

func TestAPortInUseIsNamed(t *testing.T) {
	s := sqliteSite(t, small)
	output, err := s.command("select-serve", "--listen", s.serve().address()).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "give another with --listen") {
		t.Errorf("%v: %s", err, output)
	}
}

func TestASlowClientIsCutOff(t *testing.T) {
	t.Parallel()
	conn, err := net.Dial("tcp", sqliteSite(t, small).serve().address())
	must.Succeed(t, err)
	defer conn.Close()
	_, err = fmt.Fprint(conn, "POST /api/v1/sessions HTTP/1.1\r\nHost: x\r\nContent-Length: 10\r\n\r\n{")
	must.Succeed(t, err)
	must.Succeed(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
	answer := make([]byte, 12)
	if _, err := conn.Read(answer); err != nil || string(answer) != "HTTP/1.1 408" {
		t.Errorf("got %q, %v", answer, err)
	}
}
