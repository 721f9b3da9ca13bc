package testenv

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/duoselect/duoselect/testenv/child"
)

const (
	// readyTimeout allows for MySQL's first start on a slow disk.
	readyTimeout   = 3 * time.Minute
	quotedLogLines = 8
)

// host runs one server: a local process or a container.
type host interface {
	// start does not wait for an answer. After kill it keeps address and data.
	start(ctx context.Context) error
	kill(ctx context.Context) error
	// ended returns nil while the server runs, and afterwards how it ended.
	ended(ctx context.Context) error
	log(ctx context.Context) (string, error)
	remove() error
}

// service is what MySQL and Redis have in common.
type service struct {
	name  string
	url   url.URL
	host  host
	probe func(context.Context) error
}

func newService(name, scheme, user string) (service, error) {
	addr, err := child.FreeAddr()
	return service{name: name, url: url.URL{Scheme: scheme, User: url.UserPassword(user, rand.Text()), Host: addr}}, err
}

// Addr returns the server's host:port.
func (s *service) Addr() string { return s.url.Host }

// URL returns the server's URL, password included.
func (s *service) URL() string { return s.url.String() }

// URLVia returns the URL that reaches the server through a proxy at addr.
func (s *service) URLVia(addr string) string {
	via := s.url
	via.Host = addr
	return via.String()
}

// Via returns serviceURL with addr, a proxy's, in place of its host.
func Via(serviceURL, addr string) (string, error) {
	parsed, err := url.Parse(serviceURL)
	if err != nil {
		return "", errors.New("the service's URL is malformed") // err would print the password
	}
	return (&service{url: *parsed}).URLVia(addr), nil
}

// Kill ends the server as a crash would.
func (s *service) Kill(ctx context.Context) error {
	if err := s.host.kill(ctx); err != nil {
		return fmt.Errorf("kill %s: %w", s.name, err)
	}
	return nil
}

// Restart kills the server if it is running, starts it on the same address
// and data, and returns when it answers.
func (s *service) Restart(ctx context.Context) error {
	if err := s.Kill(ctx); err != nil {
		return err
	}
	return s.start(ctx)
}

// Log returns all that the server has printed, with its password hidden.
func (s *service) Log(ctx context.Context) (string, error) {
	text, err := s.host.log(ctx)
	return strings.ReplaceAll(text, s.password(), "xxxxx"), err
}

// Close ends the server and deletes its data.
func (s *service) Close() error {
	if err := s.host.remove(); err != nil {
		return fmt.Errorf("remove %s: %w", s.name, err)
	}
	return nil
}

func (s *service) password() string {
	password, _ := s.url.User.Password()
	return password
}

func (s *service) start(ctx context.Context) error {
	err := s.host.start(ctx)
	if err == nil {
		bounded, cancel := context.WithTimeout(ctx, readyTimeout)
		defer cancel()
		err = child.Poll(bounded, s.probe, s.host.ended)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("start %s: %w", s.name, ctx.Err())
	default:
		return fmt.Errorf("start %s: %w%s", s.name, err, s.logTail(ctx))
	}
}

// logTail quotes the end of the log, which is about to be deleted.
func (s *service) logTail(ctx context.Context) string {
	text, err := s.Log(ctx)
	if text = strings.TrimSpace(text); err != nil || text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	return "\nits log ends:\n  " + strings.Join(lines[max(0, len(lines)-quotedLogLines):], "\n  ")
}
