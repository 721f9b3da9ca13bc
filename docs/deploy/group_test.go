//go:build unix

package deploy_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/must"
)

// groupArgs are the settings of group.cnf, less those that name hosts or that a throwaway group sets itself.
func (s *site) groupArgs() (args []string) {
	own := []string{"server_id", "report_host", "group_replication_local_address", "group_replication_group_seeds", "plugin_load_add", "super_read_only"}
	files := strings.NewReplacer("/etc/mysql/ca.pem", s.path("site.pem"), "/etc/mysql", s.dir)
	for _, line := range matches(`(?m)^(\w+ = .*)`, s.read("group.cnf")) {
		if name, value, _ := strings.Cut(line, " = "); !slices.Contains(own, name) {
			args = append(args, "--"+name+"="+files.Replace(value))
		}
	}
	return args
}

func (s *site) dbURL(account, hosts string) string {
	return fmt.Sprintf("mysql://%s:%s@%s/duoselect?tls-ca=%s", account, s.password, hosts, s.path("site.pem"))
}

// says wants cmd to end with status and to print phrase, and never the password. It returns all that was printed.
func (s *site) says(cmd *exec.Cmd, status int, phrase string) string {
	s.t.Helper()
	out, _ := cmd.CombinedOutput()
	if text := string(out); cmd.ProcessState.ExitCode() != status || !strings.Contains(text, phrase) || strings.Contains(text, s.password) {
		s.t.Errorf("%s: %s, want status %d and %q without the password:\n%s", cmd.Args[1], cmd.ProcessState, status, phrase, text)
	}
	return string(out)
}

func TestTheExampleGroupIsFollowed(t *testing.T) {
	t.Parallel()
	s := newSiteOf(t, 3)
	first, second, third := s.group.Members[0], s.group.Members[1], s.group.Members[2]
	s.mysql = second.Addr() + "," + third.Addr() + "," + first.Addr()
	s.run("duoselect_admin", "seed", "--teachers", "3", "--students", "9", "--capacity", "3")
	server := s.startServer("--cohort=cs=" + s.dbURL("duoselect", s.mysql) + ",ee=missing.db")
	isReady := func() bool {
		return strings.Contains(get(t, "http://"+server.metrics+"/metrics"), `database_up{cohort="cs"} 1`)
	}
	must.Eventually(t, "the server commits", isReady)

	t.Log("an audit says when it reads a secondary")
	if out := s.says(s.command("duoselect_reader", "reconcile"), 0, "clean"); strings.Contains(out, "secondary") {
		t.Errorf("the primary was taken for a secondary:\n%s", out)
	}
	onSecond := func(args ...string) *exec.Cmd {
		return s.command("duoselect", append(args, "--db", s.dbURL("duoselect", second.Addr()))...)
	}
	must.Eventually(t, "the secondary has the cohort", func() bool { return onSecond("reconcile").Run() == nil })
	s.says(onSecond("reconcile", "--json"), 0, `"secondary"`)
	s.says(onSecond("strategy", "batch"), 1, "read-only")
	s.says(s.command("duoselect", "reconcile", "--db", s.dbURL("duoselect", second.Addr()+","+third.Addr())), 1, third.Addr()+": read-only")

	t.Log("a planned change of primary is followed")
	db, err := store.Open(t.Context(), s.dbURL("duoselect", s.mysql))
	must.Succeed(t, err)
	defer db.Close()
	root := s.root(second)
	root("SELECT group_replication_set_as_primary(@@server_uuid, 0)")
	must.Eventually(t, "the new primary is written to", func() bool { return db.CheckWritable(t.Context()) == nil })
	must.Eventually(t, "the server commits again", isReady)

	t.Log("the missing grant is named")
	root("REVOKE SELECT ON performance_schema.replication_group_members FROM duoselect_reader")
	s.says(s.command("duoselect_reader", "reconcile"), 1, "GRANT SELECT ON performance_schema.replication_group_members")

	t.Log("several primaries are refused, also by a store that is already open")
	root("SELECT group_replication_switch_to_multi_primary_mode()")
	s.says(s.command("duoselect", "strategy", "batch"), 1, "multi-primary")
	s.says(onSecond("strategy", "batch"), 1, "multi-primary")
	s.says(onSecond("reconcile"), 0, "clean")
	must.Eventually(t, "the open store refuses", func() bool {
		return strings.Contains(fmt.Sprint(db.CheckWritable(t.Context())), "multi-primary")
	})
	if strings.Contains(s.read(server.log), s.password) {
		t.Error("the server logged the password")
	}
}

// root returns a way to run statements as the member's root.
func (s *site) root(member *testenv.MySQL) func(statement string) {
	db, err := member.Open()
	must.Succeed(s.t, err)
	s.t.Cleanup(func() { must.Succeed(s.t, db.Close()) })
	return func(statement string) { storetest.Exec(s.t, db, statement) }
}
