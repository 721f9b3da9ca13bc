// Package mailtest gives tests a mail server: Mailpit, or a stand-in that misbehaves on demand.
package mailtest

import (
	"bytes"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/duoselect/duoselect/testenv/must"
)

// Message is a mail that a server accepted.
type Message struct {
	To, Subject, Text string
	Header            mail.Header
	At                time.Time
}

// Hang is a Script's reply that never comes.
const Hang = "hang"

// A Script may replace the reply to a command, to "" for the greeting, or to "." for a mail's text.
type Script func(command string) (reply string)

// StandIn is a mail server on loopback without TLS. Like many campuses', it knows only AUTH LOGIN.
type StandIn struct {
	Addr string

	mu       sync.Mutex
	script   Script
	messages []Message
	open     int
}

// NewStandIn listens until the test ends.
func NewStandIn(t testing.TB) *StandIn {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must.Succeed(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	s := &StandIn{Addr: listener.Addr().String()}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.serve(textproto.NewConn(conn))
		}
	}()
	return s
}

// Follow sets the script, or with nil makes the server behave.
func (s *StandIn) Follow(script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Messages lists all that were accepted, in order.
func (s *StandIn) Messages() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages)
}

// Open counts the connections that clients have not closed.
func (s *StandIn) Open() int { return s.countOpen(0) }

func (s *StandIn) countOpen(change int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open += change
	return s.open
}

// answer reports whether the usual reply was given.
func (s *StandIn) answer(conn *textproto.Conn, command, usual string, accept func()) bool {
	s.mu.Lock()
	reply := ""
	if s.script != nil {
		reply = s.script(command)
	}
	if reply == "" {
		if reply = usual; accept != nil {
			accept()
		}
	}
	s.mu.Unlock()
	if reply != Hang {
		_ = conn.PrintfLine("%s", reply) // the next read fails too
	}
	return reply == usual
}

func (s *StandIn) serve(conn *textproto.Conn) {
	s.countOpen(1)
	defer s.countOpen(-1)
	defer conn.Close()
	s.answer(conn, "", "220 stand-in", nil)
	to := ""
	for line, err := conn.ReadLine(); err == nil; line, err = conn.ReadLine() {
		switch verb, rest, _ := strings.Cut(line, " "); verb {
		case "EHLO":
			s.answer(conn, line, "250-stand-in\r\n250 AUTH LOGIN", nil)
		case "AUTH":
			for _, prompt := range []string{"334 VXNlcm5hbWU6", "334 UGFzc3dvcmQ6"} {
				_ = conn.PrintfLine("%s", prompt)
				line, _ = conn.ReadLine()
			}
			s.answer(conn, "AUTH "+line, "235 signed in", nil)
		case "RCPT":
			to = strings.Trim(strings.TrimPrefix(rest, "TO:"), "<>")
			s.answer(conn, line, "250 ok", nil)
		case "DATA":
			if s.answer(conn, line, "354 go on", nil) {
				s.receive(conn, to)
			}
		case "QUIT":
			s.answer(conn, line, "221 bye", nil)
		default:
			s.answer(conn, line, "250 ok", nil)
		}
	}
}

func (s *StandIn) receive(conn *textproto.Conn, to string) {
	raw, err := conn.ReadDotBytes()
	if err != nil {
		return
	}
	parsed, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil {
		s.answer(conn, ".", "554 not a mail", nil)
		return
	}
	// What cannot be decoded comes out empty, and fails the test that reads it.
	subject, _ := new(mime.WordDecoder).DecodeHeader(parsed.Header.Get("Subject"))
	text, _ := io.ReadAll(quotedprintable.NewReader(parsed.Body))
	s.answer(conn, ".", "250 queued", func() {
		s.messages = append(s.messages, Message{to, subject, string(text), parsed.Header, time.Now()})
	})
}
