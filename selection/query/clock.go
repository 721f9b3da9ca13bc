package query

import (
	"cmp"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // an office's Windows machine or a bare container has no zone files

	"golang.org/x/text/unicode/norm"

	"github.com/duoselect/duoselect/selection"
)

// Clock reads and words times as one cohort's office does, at one moment.
type Clock struct {
	Now time.Time
	// zone is nil until the cohort has been given one.
	zone *time.Location
}

// NewClock returns the clock of an IANA zone, which may be empty if none is known.
func NewClock(now time.Time, zone string) (Clock, error) {
	if zone == "" {
		return Clock{Now: now}, nil
	}
	location, err := time.LoadLocation(ZoneName(zone))
	// "Local" would mean something else on each machine that reads the cohort.
	if err != nil || zone == "Local" {
		return Clock{}, selection.Refusef("%q is not a time zone; give an IANA name such as Asia/Shanghai", zone)
	}
	return Clock{Now: now, zone: location}, nil
}

const chinaZone = "Asia/Shanghai"

// chinaTime is what offices call chinaZone, alone or beside a time.
var chinaTime = regexp.MustCompile(`(?i)\(?(北京时间|中国标准时间|Beijing time)\)?`)

// ZoneName gives the IANA name of a zone as it was typed.
func ZoneName(typed string) string {
	if typed = strings.TrimSpace(typed); typed == "北京" || typed != "" && chinaTime.FindString(typed) == typed {
		return chinaZone
	}
	return typed
}

var (
	// wallPunctuation lets one layout read 2027/3/1 9:00, 2027-03-01T09:00 and 2027年3月1日 9:00.
	wallPunctuation = strings.NewReplacer("/", "-", "年", "-", "月", "-", "日", " ", "号", " ", "T", " ")
	spokenTime      = regexp.MustCompile(`(\d+)[点时](?:(\d\d)分?|整)?$`)
	endOfDay        = regexp.MustCompile(`([ T])24:00(:00)?([Z+-]|$)`)
)

// Parse reads "now", an RFC 3339 time, or a date and time of day in the clock's zone.
// 24:00 is the end of its day.
func (c Clock) Parse(text string) (time.Time, error) {
	typed := strings.ToUpper(strings.TrimSpace(norm.NFKC.String(text)))
	if typed == "NOW" {
		return c.Now, nil
	}
	if chinaTime.MatchString(typed) {
		c, _ = NewClock(c.Now, chinaZone) // the zones are built in
		typed = strings.TrimSpace(chinaTime.ReplaceAllString(typed, " "))
	}
	exact, days := cutEndOfDay(typed)
	if at, err := time.Parse(time.RFC3339, strings.Replace(exact, " ", "T", 1)); err == nil {
		return at.AddDate(0, 0, days), nil
	}
	if m := spokenTime.FindStringSubmatch(typed); m != nil {
		typed = strings.TrimSuffix(typed, m[0]) + m[1] + ":" + cmp.Or(m[2], "00")
	}
	typed = strings.ReplaceAll(strings.Join(strings.Fields(wallPunctuation.Replace(typed)), " "), "- ", "-")
	typed, days = cutEndOfDay(strings.ReplaceAll(typed, " -", "-"))
	for _, layout := range []string{"2006-1-2 15:04", "2006-1-2 15:04:05", "2006.1.2 15:04"} {
		if wall, err := time.Parse(layout, typed); err == nil {
			return c.onWall(text, wall.AddDate(0, 0, days))
		}
	}
	if _, err := time.Parse("2006-1-2", typed); err == nil {
		return time.Time{}, selection.Refusef("%q could be the start or the end of that day; add a time, as in \"%s 18:00\"", text, typed)
	}
	return time.Time{}, selection.Refusef("%q is not a time; write now, \"2027-03-01 09:00\" or 2027-03-01T09:00:00+08:00", text)
}

// cutEndOfDay rewrites 24:00, which package time refuses, as 00:00 and a day to add.
func cutEndOfDay(typed string) (rest string, days int) {
	if !endOfDay.MatchString(typed) {
		return typed, 0
	}
	return endOfDay.ReplaceAllString(typed, "${1}00:00$2$3"), 1
}

// onWall finds the one moment at which the zone's clocks read wall. Around a change of the
// clocks there are none or two, and time.Date would pick one without a word.
func (c Clock) onWall(text string, wall time.Time) (time.Time, error) {
	if c.zone == nil {
		return time.Time{}, selection.Refusef("%q is a local time and the cohort has no time zone yet; give one, as in %s", text, selection.NextZone.With("Asia/Shanghai"))
	}
	var moments []time.Time
	for _, nearby := range []time.Time{wall.AddDate(0, 0, -1), wall.AddDate(0, 0, 1)} {
		_, offset := nearby.In(c.zone).Zone()
		at := wall.Add(-time.Duration(offset) * time.Second).In(c.zone)
		if _, actual := at.Zone(); actual == offset {
			moments = append(moments, at)
		}
	}
	if len(moments) == 0 {
		return time.Time{}, selection.Refusef("%q does not exist in %s, where the clocks go forward past it; choose another time", text, c.zone)
	}
	if first, last := moments[0], moments[len(moments)-1]; !first.Equal(last) {
		return time.Time{}, selection.Refusef("%q happens twice in %s, where the clocks go back; write %s or %s", text, c.zone, first.Format(time.RFC3339), last.Format(time.RFC3339))
	}
	return moments[0], nil
}

// Local returns at in the cohort's zone, or in UTC while it has none.
func (c Clock) Local(at time.Time) time.Time {
	if c.zone == nil {
		return at.UTC()
	}
	return at.In(c.zone)
}

// Stamp words a moment with its zone: "2027-03-01 09:00:00 Asia/Shanghai".
func (c Clock) Stamp(at time.Time) string {
	at = c.Local(at)
	return at.Format(time.DateTime) + " " + at.Location().String()
}

// Describe words a moment with its zone and how far off it is.
func (c Clock) Describe(at time.Time) selection.Text {
	return selection.Textf("%s (%s)", c.Stamp(at), c.Distance(at))
}

// Distance words how far off a moment is: "in 2 days 3 hours", "5 minutes ago".
func (c Clock) Distance(at time.Time) selection.Text {
	switch gap := at.Sub(c.Now).Round(time.Second); {
	case gap > 0:
		return selection.Textf("in %s ## a time from now", span(gap))
	case gap < 0:
		return selection.Textf("%s ago", span(gap.Abs()))
	}
	return selection.Textf("now")
}

var timeUnits = []struct {
	length     time.Duration
	one, other selection.Phrase
}{
	{24 * time.Hour, "%d day", "%d days"},
	{time.Hour, "%d hour", "%d hours"},
	{time.Minute, "%d minute", "%d minutes"},
	{time.Second, "%d second", "%d seconds"},
}

// span words a duration of a second or more in its largest unit and the one below.
func span(d time.Duration) selection.Text {
	i := 0
	for d < timeUnits[i].length {
		i++
	}
	large := timeUnits[i]
	text := counted(int(d/large.length), large.one, large.other)
	if i+1 < len(timeUnits) {
		small := timeUnits[i+1]
		if n := int(d % large.length / small.length); n > 0 {
			return selection.Textf("%s %s", text, counted(n, small.one, small.other))
		}
	}
	return text
}
