package mail

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/sync/semaphore"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/wait"
)

// Account is what an admin says about the mail server.
type Account struct {
	URL, From string
	Rate      Rate
	// Timeout is for signing in, and for each mail. Zero is 30 s.
	Timeout time.Duration
}

// Mailer is a process's one connection to the mail server. All its cohorts share it, and so its rate.
type Mailer struct {
	server   server
	interval time.Duration
	timeout  time.Duration
	id       string // in the cohorts' leases

	turn       *semaphore.Weighted // guards the two fields below
	connection *connection
	lastSent   time.Time

	mu sync.Mutex
	// rivals has the other process that sends each cohort's mail, if there is one.
	rivals map[*Sender]string
}

// NewMailer checks an account's settings, and connects to nothing.
func NewMailer(account Account) (*Mailer, error) {
	server, err := parseServer(account.URL, account.From)
	if err != nil {
		return nil, err
	}
	rate := defaultRate
	if server.local {
		rate = defaultLocalRate
	}
	return &Mailer{
		server: server, interval: time.Duration(cmp.Or(account.Rate, rate)), timeout: cmp.Or(account.Timeout, 30*time.Second),
		id: strings.ToLower(rand.Text()), turn: semaphore.NewWeighted(1), rivals: map[*Sender]string{},
	}, nil
}

// Check signs in to the mail server, and sends nothing.
func (m *Mailer) Check(ctx context.Context) error {
	connection, err := m.server.connect(ctx, m.timeout)
	if err != nil {
		return selection.Refusef("%s", m.server.problemOf(err, ""))
	}
	connection.close()
	return nil
}

// send makes one attempt as soon as the rate allows, given how long ago any process
// last sent for the cohort. It fails only if ctx ends.
func (m *Mailer) send(ctx context.Context, l letter, idle time.Duration) (problem selection.MailProblem, began time.Time, err error) {
	// Another server's clock may be ahead, so its last mail counts as now at the latest.
	allowed := time.Now().Add(m.spacing() - max(idle, 0))
	if err := m.turn.Acquire(ctx, 1); err != nil {
		return problem, began, err
	}
	defer m.turn.Release(1)
	if !wait.For(ctx, max(time.Until(allowed), m.spacing()-time.Since(m.lastSent))) {
		return problem, began, ctx.Err()
	}
	m.lastSent = time.Now()
	if err = m.deliver(ctx, l.message(m.server.from)); err != nil && ctx.Err() != nil {
		return problem, began, ctx.Err()
	}
	return m.server.problemOf(err, l.code), m.lastSent, nil
}

func (m *Mailer) deliver(ctx context.Context, message *gomail.Msg) (err error) {
	reused := m.connection != nil
	if !reused {
		if m.connection, err = m.server.connect(ctx, m.timeout); err != nil {
			return err
		}
	}
	if err = m.connection.send(ctx, message); err == nil {
		return nil
	}
	// Servers count a session's errors, and its state is now unknown.
	m.connection.abort()
	m.connection = nil
	if reused && sentNothing(err) { // the server may limit a session's length or mails
		return m.deliver(ctx, message)
	}
	return err
}

// hangUp ends the session, unless another cohort is using it.
func (m *Mailer) hangUp() {
	if !m.turn.TryAcquire(1) {
		return
	}
	defer m.turn.Release(1)
	if m.connection != nil {
		m.connection.close()
		m.connection = nil
	}
}

// noteHolder is told who holds a cohort's lease, which is empty if nobody does.
func (m *Mailer) noteHolder(cohort *Sender, holder string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if delete(m.rivals, cohort); holder != "" && holder != m.id {
		m.rivals[cohort] = holder
	}
}

// spacing shares the rate evenly with the processes that send for other cohorts. Each
// cohort's lease is in its own database, so two servers can hold one each.
func (m *Mailer) spacing() time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.interval * time.Duration(1+len(slices.Compact(slices.Sorted(maps.Values(m.rivals)))))
}
