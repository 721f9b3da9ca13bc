# /etc/prometheus/alertmanager.yml: mails the alerts of alerts.yml to the people on call.
#
# Alertmanager has no sign-in, and by default anyone on the network could silence
# it. Keep it on loopback, in /etc/default/prometheus-alertmanager:
#   ARGS="--web.listen-address=127.0.0.1:9093 --cluster.listen-address="

global:
  smtp_smarthost: smtp.example.edu:587 # must offer STARTTLS
  smtp_from: duoselect@example.edu
  smtp_auth_username: duoselect@example.edu
  smtp_auth_password_file: /etc/prometheus/smtp-password

route:
  receiver: on-call
  # One outage fires several rules, which then share a mail. A rush is over in a
  # minute or two, so the waits are far under the usual 30 seconds and 5 minutes.
  group_by: []
  group_wait: 5s
  group_interval: 30s
  repeat_interval: 1h

receivers:
  - name: on-call
    email_configs:
      - to: on-call@example.edu
        send_resolved: true
        headers:
          Subject: "duoselect: {{ len .Alerts.Firing }} firing, {{ len .Alerts.Resolved }} resolved"
