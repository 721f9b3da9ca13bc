package mail

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	gomail "github.com/wneessen/go-mail"

	"github.com/duoselect/duoselect/selection"
)

const (
	// shutdownGrace lets the mail in flight finish, so that a restart does not send it twice.
	shutdownGrace = 2 * time.Second
	// maxReplyBytes is for all that the server says about one mail, a TLS handshake included.
	maxReplyBytes  = 256 << 10
	maxReplyLength = 300 // characters kept
)

// connection is one session with the mail server.
type connection struct {
	client *gomail.Client
	socket *limitedConn
}

type limitedConn struct {
	net.Conn
	replies io.LimitedReader
}

func (c *limitedConn) Read(p []byte) (int, error) { return c.replies.Read(p) }

// connect signs in. It dials by itself because go-mail neither closes a socket
// whose greeting or sign-in failed, nor stops waiting when its context ends.
func (s *server) connect(ctx context.Context, timeout time.Duration) (c *connection, err error) {
	c = &connection{}
	stopWatching := func() bool { return false }
	dial := func(dialing context.Context, network, _ string) (net.Conn, error) {
		socket, err := new(net.Dialer).DialContext(dialing, network, net.JoinHostPort(s.host, strconv.Itoa(s.port)))
		if err != nil {
			return nil, err
		}
		c.socket = &limitedConn{socket, io.LimitedReader{R: socket, N: maxReplyBytes}}
		if stopWatching = context.AfterFunc(ctx, c.abort); s.implicitTLS {
			return tls.Client(c.socket, s.tls), nil
		}
		return c.socket, nil
	}
	if c.client, err = gomail.NewClient(s.host, append(s.options(), gomail.WithTimeout(timeout), gomail.WithDialContextFunc(dial))...); err != nil {
		return nil, err
	}
	err = c.client.DialWithContext(ctx)
	if stopWatching(); err != nil {
		c.abort()
		return nil, err
	}
	return c, nil
}

func (s *server) options() []gomail.Option {
	policy := gomail.TLSMandatory
	mechanisms := []gomail.SMTPAuthType{gomail.SMTPAuthPlain, gomail.SMTPAuthLogin}
	if s.local {
		policy = gomail.TLSOpportunistic
		mechanisms = []gomail.SMTPAuthType{gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc}
	}
	options := []gomail.Option{gomail.WithoutRset()}
	if s.implicitTLS || s.tls == nil {
		policy = gomail.NoTLS // that is, no STARTTLS
	} else {
		options = append(options, gomail.WithTLSConfig(s.tls))
	}
	if s.user != "" {
		options = append(options, gomail.WithOpportunisticSMTPAuth(mechanisms...), gomail.WithUsername(s.user), gomail.WithPassword(s.password))
	}
	return append(options, gomail.WithTLSPolicy(policy))
}

func (c *connection) send(ctx context.Context, message *gomail.Msg) error {
	c.socket.replies.N = maxReplyBytes
	defer context.AfterFunc(ctx, func() { time.AfterFunc(shutdownGrace, c.abort) })()
	return c.client.Send(message)
}

func (c *connection) close() {
	defer time.AfterFunc(shutdownGrace, c.abort).Stop()
	_ = c.client.Close() // all that was sent has been answered
	c.abort()
}

func (c *connection) abort() {
	if c.socket != nil {
		_ = c.socket.Close() // it may be closed already
	}
}

// noMailbox matches the replies that surely blame the recipient.
var noMailbox = regexp.MustCompile(`(?i)\b5\.1\.(1|2|3|6|10)\b|\b5\.2\.1\b|(user|mailbox|recipient|account) (is )?(unknown|not found|(does )?not exists?)|(no such|unknown|invalid) (user|mailbox|recipient)`)

// causeOf tells whose fault an error is. go-mail gives most of its causes only as text.
func causeOf(err error) selection.MailCause {
	text := err.Error()
	if refusal, ok := errors.AsType[*gomail.SendError](err); ok && refusal.ErrorCode() != 0 {
		const closing = 421
		switch {
		case refusal.Reason == gomail.ErrSMTPMailFrom || refusal.ErrorCode() == closing:
			return selection.MailSenderRefused
		case !refusal.IsTemp() && noMailbox.MatchString(text):
			return selection.MailNoMailbox
		}
		return selection.MailRefused
	}
	switch {
	case strings.Contains(text, "i/o timeout"):
		return selection.MailTimeout
	case strings.Contains(text, "tls:") || strings.Contains(text, "STARTTLS"):
		return selection.MailInsecure
	case strings.Contains(text, "AUTH"):
		return selection.MailSignInRefused
	}
	return selection.MailUnreachable
}

// sentNothing reports whether err came before the recipient was named, so that a new connection may try at once.
func sentNothing(err error) bool {
	refusal, ok := errors.AsType[*gomail.SendError](err)
	return ok && (refusal.Reason == gomail.ErrConnCheck || refusal.Reason == gomail.ErrSMTPMailFrom)
}

// problemOf makes an error fit to store and show. A server may quote what it was sent.
func (s *server) problemOf(err error, code string) selection.MailProblem {
	if err == nil {
		return selection.MailProblem{}
	}
	reply, _, _ := strings.Cut(err.Error(), ", affected recipient(s)")
	reply, _, _ = strings.Cut(reply, ", affected message ID")
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	quoted := strconv.Quote(s.password) // as net/textproto prints a reply
	for _, secret := range []string{encoded("\x00" + s.user + "\x00" + s.password), encoded(s.password), quoted[1 : len(quoted)-1], s.password, code} {
		if secret != "" {
			reply = strings.ReplaceAll(reply, secret, "***")
		}
	}
	characters := []rune(oneLine(reply))
	return selection.MailProblem{Cause: causeOf(err), Reply: string(characters[:min(len(characters), maxReplyLength)])}
}

// oneLine keeps others' text from beginning a line of its own.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
