package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/notify"
)

// alertOptions say where alerts go.
type alertOptions struct {
	url, service, secret string
}

func (o *alertOptions) addFlags(a *app, cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.url, "alert-webhook", "", a.say("`URL` of a chat robot or any webhook"))
	flags.StringVar(&o.service, "alert-service", "", a.say("dingtalk, wecom, feishu, slack or json; by default from the URL"))
	flags.StringVar(&o.secret, "alert-secret", "", a.say("the robot's signing secret"))
}

// webhook is nil if none is set.
func (o *alertOptions) webhook() (*notify.Webhook, error) {
	if o.url == "" && o.service == "" && o.secret == "" {
		return nil, nil //nolint:nilnil // alerts then go to the log
	}
	webhook, err := notify.NewWebhook(notify.Service(o.service), o.url, o.secret)
	if err != nil {
		return nil, usageErrorf("--alert-webhook: %w", err)
	}
	return webhook, nil
}

// alertSource tells the readers of an alert which machine and program sent it.
func alertSource(program string) string {
	host, _ := os.Hostname() // the program alone still helps
	return fmt.Sprintf("%s · %s", host, program)
}

func newAlertCommand(a *app) *cobra.Command {
	var o alertOptions
	test := &cobra.Command{
		Use:   "test",
		Short: a.say("Send one test message to the webhook"),
		Example: `  export DUOSELECT_ALERT_WEBHOOK='https://oapi.dingtalk.com/robot/send?access_token=…'
  export DUOSELECT_ALERT_SECRET=SEC…
  duoselect alert test`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.sendTest(cmd, a) },
	}
	o.addFlags(a, test)
	return newGroupCommand("alert", a.say("Check that alerts reach the people on call"), groupService, test)
}

func (o *alertOptions) sendTest(cmd *cobra.Command, a *app) error {
	webhook, err := o.webhook()
	if err != nil {
		return err
	} else if webhook == nil {
		return usageErrorf("there is no webhook: set DUOSELECT_ALERT_WEBHOOK or --alert-webhook")
	}
	title := selection.Textf("This is a test: alerts will arrive here")
	message := notify.Message{Source: alertSource("alert test"), Alerts: []notify.Alert{{Topic: "test", Status: notify.Notice, Title: title.In(a.lang)}}}
	_, err = working(a, selection.Textf("Sending"),
		func() (struct{}, error) { return struct{}{}, webhook.Send(cmd.Context(), message) })
	if err != nil {
		return selection.Refusef("%s\nCheck the URL, --alert-service and --alert-secret, and the robot's keyword and address settings.", err)
	}
	document := struct {
		Service   notify.Service `json:"service"`
		Delivered bool           `json:"delivered"`
	}{webhook.Service(), true}
	return show(a, document, func(out *render.Printer) {
		out.Linef("The %s webhook accepted a test message.", webhook.Service())
	})
}
