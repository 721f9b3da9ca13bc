package main

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/must"
)

func TestMySQLSettings(t *testing.T) {
	for _, program := range []string{"mysqld", "mariadbd"} {
		t.Run(program, func(t *testing.T) {
			m := startOwnMySQL(t, program, "--log-bin=binlog")
			t.Run("init_connect", m.testInitConnect)
			t.Run("a character set that will not change", m.testStuckCharset)
			t.Run("binlog_format", m.testStatementBinlog)
			t.Run("read_only", m.testReadOnly)
			t.Run("versions", m.testVersions)
		})
	}
}

func (m ownMySQL) testInitConnect(t *testing.T) {
	const teacher, name = `王'`, `𠮷\'田`
	roster := func(text string) string {
		path := filepath.Join(t.TempDir(), "roster.csv")
		must.Succeed(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	teachers, students := roster("id,name,capacity\n"+teacher+","+name+",2\nB,李四,2\n"), roster("id,name\n1,张一\n2,张二\n3,张三\n")
	for i, setting := range []string{
		"NAMES latin1", "NAMES gbk", "character_set_results = gbk", "sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI'",
		"autocommit = 0", "completion_type = 'RELEASE'", "sql_safe_updates = 1, max_join_size = 1", "sql_select_limit = 1",
	} {
		t.Run(setting, func(t *testing.T) {
			m.setGlobal(t, "init_connect", `"SET `+setting+`"`)
			schema := fmt.Sprint("init", i)
			db := m.database(schema)
			db.succeeds(t, "seed", "import", "--teachers", teachers, "--students", students)
			db.succeeds(t, "round", "create", "one", "--mode", "rush", "--opens", "now", "--closes", "2099-03-05 18:00", "--zone", "UTC")
			s, err := store.Open(t.Context(), string(db))
			must.Succeed(t, err)
			defer s.Close()
			must.Succeed(t, selectSeats(t, s, teacher, "1", "2"))
			// A lease is written outside any transaction.
			_, err = s.TakeLease(t.Context(), store.Lease{Name: "test", Holder: "test"}, time.Now(), time.Now())
			must.Succeed(t, err)

			stored := storetest.Count(t, m.root, fmt.Sprintf(`SELECT COUNT(*) FROM %[1]s.lease, %[1]s.choose_record r
				JOIN %[1]s.teacher t ON t.id = r.teacher_id WHERE t.id = ? AND t.name = ?`, schema), teacher, name)
			if stored != 2 {
				t.Errorf("root sees %d seats with the teacher's ID and name, want 2", stored)
			}
			if export := db.export(t); strings.Count(export, name) != 2 || !strings.Contains(export, "张三") {
				t.Errorf("the export is:\n%s", export)
			}
			db.succeeds(t, "reconcile")
		})
	}
	(m.database("init0") + "?charset=gbk").refuses(t, "takes only the options", "reconcile")
}

// selectSeats decides as a server does.
func selectSeats(t *testing.T, s *store.Store, teacher selection.TeacherID, students ...selection.StudentID) error {
	var commands []*selection.Command
	for _, student := range students {
		commands = append(commands, storetest.ByStudent(selection.Select, student, teacher))
	}
	return s.Decide(t.Context(), store.Locking, func(tx *store.Tx) error { return tx.Require(commands...) })
}

func (m ownMySQL) testStuckCharset(t *testing.T) {
	m.setGlobal(t, "init_connect", "'SET NAMES gbk'")
	via, err := testenv.Via(string(m.database("stuck")), startRelay(t, m.Addr(), "NAMES utf8mb4", "@ignored = 10"))
	must.Succeed(t, err)
	database(via).refuses(t, `character set "gbk"`, seedSmall...)
}

// startRelay is a proxy that changes what clients send into text of the same length.
func startRelay(t *testing.T, target, from, to string) (addr string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must.Succeed(t, err)
	t.Cleanup(func() { listener.Close() })
	relay := func(client net.Conn) {
		defer client.Close()
		server, err := net.Dial("tcp", target)
		if err != nil {
			return
		}
		defer server.Close()
		go func() { _, _ = io.Copy(client, server) }()
		for buffer := make([]byte, 1<<16); err == nil; {
			var n int
			n, err = client.Read(buffer)
			_, _ = server.Write(bytes.ReplaceAll(buffer[:n], []byte(from), []byte(to)))
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	return listener.Addr().String()
}

func (m ownMySQL) testStatementBinlog(t *testing.T) {
	db := m.database("binlog")
	db.succeeds(t, seedSmall...)
	m.setGlobal(t, "binlog_format", "'MIXED'")
	db.succeeds(t, "strategy", "pessimistic")
	m.setGlobal(t, "binlog_format", "'STATEMENT'")
	m.wantOnlyReading(t, db, "binlog_format=STATEMENT is not supported")
	db.refuses(t, "不支持 binlog_format=STATEMENT", "strategy", "batch", "--lang", "zh")
}

func (m ownMySQL) testReadOnly(t *testing.T) {
	db := m.database("demoted")
	s := storetest.New(t, string(db), storetest.Cohort{Teachers: 1, Students: 2, Capacity: 2})
	must.Succeed(t, selectSeats(t, s, storetest.Teacher(0), storetest.Student(0)))
	m.exec(t, "CREATE DATABASE blank")
	m.setGlobal(t, "read_only", "ON")

	_, leaseErr := s.TakeLease(t.Context(), store.Lease{Name: "test", Holder: "test"}, time.Now(), time.Now())
	for what, err := range map[string]error{
		"a decision": selectSeats(t, s, storetest.Teacher(0), storetest.Student(1)), "the probe": s.CheckWritable(t.Context()), "a lease": leaseErr,
	} {
		if !store.Unreachable(err) || !strings.Contains(err.Error(), "is read-only (read_only)") {
			t.Errorf("%s: got %v, want read-only named", what, err)
		}
	}
	db.refuses(t, "is read-only", "round", "close")
	db.refuses(t, "只读", "strategy", "batch", "--lang", "zh")
	m.database("blank").refuses(t, "is read-only", seedSmall...)
	m.database("absent").refuses(t, "read-only", seedSmall...)
	db.succeeds(t, "reconcile")

	m.setGlobal(t, "read_only", "OFF")
	must.Succeed(t, selectSeats(t, s, storetest.Teacher(0), storetest.Student(1)))
}
