package cli

import (
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/selection/notify/mail"
	"github.com/duoselect/duoselect/selection/signon"
	"github.com/duoselect/duoselect/selection/store"
)

// mailOptions are the flags of the commands that send mail.
type mailOptions struct {
	account mail.Account
	mailer  *mail.Mailer // nil without --smtp
	link    string
}

func (o *mailOptions) addFlags(a *app, flags *pflag.FlagSet) {
	flags.StringVar(&o.account.URL, "smtp", "", a.say("the mail server's `URL`: smtps://user:password@host:465, or smtp:// for STARTTLS"))
	flags.StringVar(&o.account.From, "mail-from", "", a.say("the `ADDRESS` that mail comes from"))
	flags.Var(&o.account.Rate, "mail-rate", a.say("the most mail to send, such as 30/m or 1000/d (default 2/s, or 50/s to this machine)"))
}

func (o *mailOptions) prepare(publicURL string) (err error) {
	switch {
	case o.account.URL == "" && o.account.From == "":
		return nil
	case o.account.URL == "" || o.account.From == "":
		return usageErrorf("mail needs both --smtp and --mail-from")
	}
	if publicURL != "" {
		if o.link, err = signon.BaseURL("--public-url", publicURL); err != nil {
			return usageError{err}
		}
	}
	if o.mailer, err = mail.NewMailer(o.account); err != nil {
		return usageError{err}
	}
	return nil
}

// sender is nil without --smtp. name is the cohort's on a server of several.
func (o *mailOptions) sender(a *app, db *store.Store, name string, log *slog.Logger) *mail.Sender {
	if o.mailer == nil {
		return nil
	}
	config := mail.Config{Mailer: o.mailer, Store: db, Log: log, Now: time.Now}
	if o.link != "" {
		config.Link = strings.TrimSuffix(o.link+"/"+name, "/") + "/"
	}
	if a.langGiven {
		config.Lang = a.lang
	}
	return mail.NewSender(config)
}
