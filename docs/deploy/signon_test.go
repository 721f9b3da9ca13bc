//go:build unix

package deploy_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// campusSite is two servers behind nginx. Its sign-on server is on "localhost", which to a browser is another site.
type campusSite struct {
	*site
	url, campusAddr, campusURL, code string
	addrs                            [2]string
	servers                          []*child.Process
}

func TestABrowserSignsOnThroughRealServers(t *testing.T) {
	t.Parallel()
	python, node := need.Python(t, "cas_server", "python3-django-cas-server"), need.Program(t, "node-with-oidc-provider")
	s := newCampusSite(t)
	b := newBrowser(t)

	cas := exec.CommandContext(t.Context(), python, "testdata/cas_campus.py", s.campusAddr, s.path("cas.db"), s.url+"/sso/callback")
	cas.Env = []string{"REQUESTS_CA_BUNDLE=" + s.path("site.pem")}
	campus, _ := s.start(cas, s.campusAddr)
	logIn := func(user string) {
		b.click("#sign-on")
		b.fill("#login_form [name=username]", user)
		b.fill("[name=password]", "password")
		b.click("#login_form [type=submit]")
	}
	logOut := func() {
		b.open(s.campusURL + "/authserver/logout")
		b.open(s.url + "/student")
		b.see("/sign-in", "Access code")
	}

	t.Log("CAS 2.0, by the user's name")
	s.serve("--cas", s.campusURL+"/authserver")
	b.open(s.url)
	logIn("nobody")
	b.see("/sso/callback", "Ask the faculty office")
	logIn("2027001")
	b.see("/student", "Wang Fang")
	logOut()

	t.Log("CAS 3.0, by an attribute; after a sign-out the next person is asked who they are")
	s.serve("--cas", s.campusURL+"/authserver", "--cas-validate-path", "/p3/serviceValidate", "--sso-id-attribute", "number")
	logIn("u2027001")
	b.see("/student", "Wang Fang")
	b.click("#sign-out")
	logIn("u2027002")
	b.see("/student", "Li Wei")
	logOut()
	campus.Kill()

	t.Log("OpenID Connect")
	campus, _ = s.start(exec.CommandContext(t.Context(), node, "testdata/openid_campus.cjs", s.campusURL, s.url+"/sso/callback"), s.campusAddr)
	openID := []string{"--oidc-issuer", s.campusURL, "--oidc-client-id", "duoselect", "--oidc-client-secret", "a client/secret+", "--sso-id-attribute", "number"}
	s.serve(openID...)
	b.click("#sign-on")
	b.fill("[name=login]", "uT01")
	b.fill("[name=password]", "password")
	b.click("[value=login] ~ [type=submit]")
	b.click("[value=consent] ~ [type=submit]")
	b.see("/teacher", "Zhang Min")

	t.Log("with the provider down, a session outlasts a restart, and a code still works")
	campus.Kill()
	s.serve(openID...)
	b.open(s.url)
	b.see("/teacher", "Zhang Min")
	b.click("#sign-out")
	b.click("#sign-on")
	b.see("/sso/login", "Sign in with your access code")
	b.fill("[name=account]", "2027001")
	b.fill("[name=code]", s.code)
	b.click("#sign-in [type=submit]")
	b.see("/student", "Wang Fang")

	must.Eventually(t, "both servers have had a part in sign-ons", func() bool {
		return len(matches(`"\w+ /sso/\w+" \d+ \S+ (127\S+\d) `, s.read(s.path("access.log")))) == len(s.addrs)
	})
}

func newCampusSite(t *testing.T) *campusSite {
	need.Program(t, "chromium")
	s := &campusSite{site: newSite(t)}
	for name, roster := range map[string]string{
		"teachers.csv": "id,name,capacity\nT01,Zhang Min,2\n", "students.csv": "id,name\n2027001,Wang Fang\n2027002,Li Wei\n",
	} {
		must.Succeed(t, os.WriteFile(s.path(name), []byte(roster), 0o600))
	}
	s.run("duoselect_admin", "seed", "import", "--teachers", "teachers.csv", "--students", "students.csv")
	s.run("duoselect", "codes", "--reissue", "2027001", "--out", "codes.csv")
	s.code = s.only(`2027001,.*(\w{4}-\w{4}-\w{4})`, s.path("codes.csv"))
	s.addrs, s.campusAddr = [2]string{s.freeAddr(), s.freeAddr()}, s.freeAddr()
	s.url, s.campusURL = s.startNginx(s.addrs[0], s.addrs[1]), "http://"+strings.Replace(s.campusAddr, "127.0.0.1", "localhost", 1)
	return s
}

// serve replaces both servers by ones with these flags.
func (s *campusSite) serve(flags ...string) {
	for _, running := range s.servers {
		running.Kill()
	}
	s.servers = nil
	for _, addr := range s.addrs {
		args := []string{"select-serve", "--listen", addr, "--metrics-listen", "off", "--trusted-proxy", "127.0.0.1", "--public-url", s.url}
		process, _ := s.start(s.command("duoselect", append(args, flags...)...), addr)
		s.servers = append(s.servers, process)
	}
}
