package cli

import (
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/notify/mail"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

// mailCodesOptions are the flags of codes --mail.
type mailCodesOptions struct {
	mailOptions
	wanted    bool
	publicURL string
}

func (o *mailCodesOptions) addFlags(a *app, flags *pflag.FlagSet) {
	flags.BoolVar(&o.wanted, "mail", false, a.say("mail each person their code, in place of --out; run it again to resume"))
	flags.StringVar(&o.publicURL, "public-url", "", a.say("the `URL` at which people sign in, for --mail"))
	o.mailOptions.addFlags(a, flags)
}

func (o *mailCodesOptions) run(ctx context.Context, a *app, request roster.CodeRequest) error {
	if o.account.URL == "" || o.account.From == "" || o.publicURL == "" {
		return usageErrorf("--mail needs --smtp, --mail-from and --public-url")
	}
	if err := o.prepare(o.publicURL); err != nil {
		return err
	}
	return a.withStore(ctx, func(db *store.Store) error {
		sender := o.sender(a, db, "", slog.New(slog.DiscardHandler))
		result, err := working(a, selection.Textf("Mailing codes"), func() (mail.CodesResult, error) {
			return sender.MailCodes(ctx, a.actor(), request)
		})
		if err != nil {
			return err
		}
		err = show(a, result, func(out *render.Printer) { out.MailedCodes(result) })
		if result.Unsent > 0 {
			err = errors.Join(err, selection.Refusef("codes not sent: %d. Those people keep any code that they had. Run the same command again to resume", result.Unsent))
		}
		return err
	})
}
