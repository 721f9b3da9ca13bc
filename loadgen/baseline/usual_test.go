package baseline

import (
	"database/sql"
	"encoding/json"
	"net"
	"net/url"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/testenv/must"
)

// usual is the fastest of the usual designs: a transaction for each request, in which a guarded
// UPDATE takes the seat. It is spared sign-in, tokens, receipts, rate limits and Redis.
type usual struct {
	db *sql.DB
	// seatFirst finds a full teacher sooner, but holds a popular one's lock for longer.
	seatFirst bool
	teachers  []byte
}

// usualPool is the size at which more connections only wait for each other.
const usualPool = 8

func serveUsual(b *testing.B, database *url.URL, c cohort, seatFirst bool) (address string) {
	b.Helper()
	config := mysql.NewConfig()
	config.Net, config.Addr, config.DBName, config.InterpolateParams = "tcp", database.Host, database.Path[1:], true
	config.User = database.User.Username()
	config.Passwd, _ = database.User.Password()
	connector, err := mysql.NewConnector(config)
	must.Succeed(b, err)
	u := usual{db: sql.OpenDB(connector), seatFirst: seatFirst}
	u.db.SetMaxOpenConns(usualPool)
	u.db.SetMaxIdleConns(usualPool)
	u.install(b, c)

	listener, err := new(net.ListenConfig).Listen(b.Context(), "tcp", "127.0.0.1:0")
	must.Succeed(b, err)
	server := &fasthttp.Server{Handler: u.handle}
	go func() { _ = server.Serve(listener) }() // it ends with the shutdown below
	b.Cleanup(func() { _, _ = server.Shutdown(), u.db.Close() })
	return listener.Addr().String()
}

func (u *usual) install(b *testing.B, c cohort) {
	b.Helper()
	run := func(statement string, args ...any) {
		_, err := u.db.ExecContext(b.Context(), statement, args...)
		must.Succeed(b, err)
	}
	run("DROP TABLE IF EXISTS advisor, pick, pick_event")
	run("CREATE TABLE advisor (id VARCHAR(64) PRIMARY KEY, seats_left INT NOT NULL)")
	run("CREATE TABLE pick (student VARCHAR(64) PRIMARY KEY, advisor VARCHAR(64) NOT NULL, KEY (advisor))")
	run("CREATE TABLE pick_event (id BIGINT AUTO_INCREMENT PRIMARY KEY, student VARCHAR(64) NOT NULL, advisor VARCHAR(64) NOT NULL)")
	for _, id := range c.teachers {
		run("INSERT INTO advisor VALUES (?, ?)", id, c.capacity)
	}
	var err error
	u.teachers, err = json.Marshal(c.teachers) // cached for good, which no real system could do
	must.Succeed(b, err)
}

func (u *usual) handle(request *fasthttp.RequestCtx) {
	if request.IsGet() {
		request.SetBody(u.teachers)
		return
	}
	var asked selection
	err := json.Unmarshal(request.PostBody(), &asked)
	code := "full"
	if err == nil {
		code, err = u.take(asked)
	}
	if err != nil {
		code = err.Error()
	}
	_ = json.NewEncoder(request).Encode(answer{Code: code, Teacher: asked.Teacher}) // it writes to memory
}

func (u *usual) take(asked selection) (code string, err error) {
	tx, err := u.db.Begin()
	if err != nil {
		return "", err
	}
	defer tx.Rollback()
	type statement struct {
		sql  string
		args []any
	}
	pair := []any{asked.Student, asked.Teacher}
	statements := []statement{
		{"INSERT INTO pick VALUES (?, ?)", pair},
		{"INSERT INTO pick_event (student, advisor) VALUES (?, ?)", pair},
		{"UPDATE advisor SET seats_left = seats_left - 1 WHERE id = ? AND seats_left > 0", pair[1:]},
	}
	if u.seatFirst {
		statements[0], statements[2] = statements[2], statements[0]
	}
	for _, s := range statements {
		result, err := tx.Exec(s.sql, s.args...)
		if err != nil {
			return "", err
		}
		if changed, err := result.RowsAffected(); changed == 0 {
			return "full", err
		}
	}
	return "ok", tx.Commit()
}
