package mail

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/wait"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	// pollInterval is how often the journal and the queue are looked at.
	pollInterval = 2 * time.Second
	// digestInterval lets a few students gather before a teacher's first digest.
	digestInterval = time.Minute
	// pollTimeout is for one look, which may read the whole cohort.
	pollTimeout = time.Minute
)

// Config is what one cohort's mail is sent with.
type Config struct {
	Mailer *Mailer
	Store  *store.Store
	Log    *slog.Logger
	// Link is the address of the cohort's pages. It may be empty.
	Link string
	// Title, if set, is used instead of the cohort's.
	Title string
	// Lang is for readers whose language is not known. If it is empty they get every language.
	Lang selection.Lang
	Now  func() time.Time
}

// Sender queues and sends one cohort's mail.
type Sender struct {
	Config
	errorLog rate.Sometimes

	mu        sync.Mutex
	languages map[selection.Actor]selection.Lang // not yet saved
}

// NewSender returns a sender that has done nothing yet.
func NewSender(config Config) *Sender {
	return &Sender{Config: config, errorLog: rate.Sometimes{Interval: time.Minute}, languages: map[selection.Actor]selection.Lang{}}
}

// Run queues notices and sends all mail until ctx ends.
func (s *Sender) Run(ctx context.Context) {
	var following sync.WaitGroup
	defer following.Wait()
	following.Go(func() {
		lastDigests := time.Now()
		s.poll(ctx, func() error {
			ctx, cancel := context.WithTimeout(ctx, pollTimeout)
			defer cancel()
			withDigests := time.Since(lastDigests) >= digestInterval
			if withDigests {
				lastDigests = time.Now()
			}
			return errors.Join(s.saveLanguages(ctx), s.follow(ctx, withDigests))
		})
	})
	s.poll(ctx, func() error { return s.sendDue(ctx, "") })
}

func (s *Sender) poll(ctx context.Context, work func() error) {
	for ctx.Err() == nil {
		if err := work(); err != nil && ctx.Err() == nil {
			s.errorLog.Do(func() { s.Log.Warn("mail is waiting for the database", "error", err) })
		}
		wait.For(ctx, pollInterval)
	}
}

// NoteLanguage remembers the language in which someone reads the pages. It waits
// for no database, and does nothing on a nil Sender.
func (s *Sender) NoteLanguage(reader selection.Actor, lang selection.Lang) {
	if s == nil || reader.Role == selection.RoleOffice {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.languages[reader] = lang
}

// saveLanguages drops what it cannot save, since each reader's next page notes theirs again.
func (s *Sender) saveLanguages(ctx context.Context) error {
	s.mu.Lock()
	noted := s.languages
	s.languages = map[selection.Actor]selection.Lang{}
	s.mu.Unlock()
	if len(noted) == 0 {
		return nil
	}
	err := s.Store.View(ctx, func(snap *store.Snapshot) error {
		saved, err := snap.ReaderLanguages(slices.Collect(maps.Keys(noted))...)
		maps.DeleteFunc(noted, func(reader selection.Actor, lang selection.Lang) bool { return saved[reader] == lang })
		return err
	})
	if err != nil || len(noted) == 0 {
		return err
	}
	return s.Store.UpdateMail(ctx, func(tx *store.Tx) error { return tx.SaveReaderLanguages(noted) })
}
