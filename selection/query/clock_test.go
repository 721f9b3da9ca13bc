package query

import (
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
)

func clockIn(t *testing.T, zone string) Clock {
	t.Helper()
	clock, err := NewClock(time.Date(2027, 2, 27, 0, 0, 0, 0, time.UTC), zone)
	if err != nil {
		t.Fatal(err)
	}
	return clock
}

func TestClockReadsTimesAsPeopleTypeThem(t *testing.T) {
	want := time.Date(2027, 3, 1, 1, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2027-03-01 09:00", "2027-03-01T09:00", " 2027-3-1  9:00:00 ", "2027/3/1 9:00", "2027年3月1日9：00",
		"２０２７-０３-０１　０９:００", "2027-03-01T01:00:00Z", "2027-03-01 09:00:00+08:00",
		"2027 年 3 月 1 日 9点", "2027年3月1号9时00分", "2027.3.1 9:00", "北京时间 2027/3/1 9:00",
	} {
		if got, err := clockIn(t, "Asia/Shanghai").Parse(text); err != nil || !got.Equal(want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestMidnightAndBeijingTime(t *testing.T) {
	want := time.Date(2027, 2, 28, 16, 0, 0, 0, time.UTC)
	for text, zone := range map[string]string{
		"2027-02-28 24:00": "北京时间", "2027年2月28日24:00:00": "Asia/Shanghai", "2027/2/28 24点": "北京时间",
		"2027-02-28T24:00:00+08:00": "", "2027-02-28 24:00（北京时间）": "Europe/London",
	} {
		if got, err := clockIn(t, zone).Parse(text); err != nil || !got.Equal(want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestClockNamesWhatIsWrongWithATime(t *testing.T) {
	for _, c := range []struct{ zone, text, want string }{
		{"", "2027-03-01 09:00", "--zone"},
		{"UTC", "2027-03-01", "add a time"},
		{"UTC", "2027-02-30 09:00", "not a time"},
		{"UTC", "2027-02-28 24:01", "not a time"},
		{"UTC", "03/01/2027 09:00", "not a time"},
		{"America/New_York", "2027-03-14 02:30", "does not exist"},
		{"America/New_York", "2027-11-07 01:30", "2027-11-07T01:30:00-04:00 or 2027-11-07T01:30:00-05:00"},
		{"Australia/Lord_Howe", "2027-04-04 01:45", "happens twice"},
	} {
		if _, err := clockIn(t, c.zone).Parse(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q in %q: got %v, want %q", c.text, c.zone, err, c.want)
		}
	}
	if got, err := clockIn(t, "America/New_York").Parse("2027-03-14 03:00"); err != nil || got.UTC().Hour() != 7 {
		t.Errorf("the first minute of summer time: got %v, %v", got, err)
	}
	for _, zone := range []string{"Beijing", "Local", "../etc/passwd"} {
		if _, err := NewClock(time.Time{}, zone); err == nil {
			t.Errorf("zone %q was accepted", zone)
		}
	}
}

func TestClockSaysHowFarOffATimeIs(t *testing.T) {
	clock := clockIn(t, "Asia/Shanghai")
	for gap, want := range map[time.Duration]struct{ en, zh string }{
		0:                {en: "2027-02-27 08:00:00 Asia/Shanghai (now)", zh: "2027-02-27 08:00:00 Asia/Shanghai（现在）"},
		49 * time.Hour:   {en: "2027-03-01 09:00:00 Asia/Shanghai (in 2 days 1 hour)", zh: "2027-03-01 09:00:00 Asia/Shanghai（2 天 1 小时后）"},
		-5 * time.Minute: {en: "2027-02-27 07:55:00 Asia/Shanghai (5 minutes ago)", zh: "2027-02-27 07:55:00 Asia/Shanghai（5 分钟前）"},
	} {
		if got := clock.Describe(clock.Now.Add(gap)); got.String() != want.en || got.In(selection.Chinese) != want.zh {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
