package roster

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection/sheet"
)

// answer is a row that holds a student's whole list. It is read only if it is their latest.
type answer struct {
	owner Mention
	row   sheet.Row
	read  listReader
	// numbered says that the sheet has a column for each choice, as a table that the office types has too.
	numbered bool
}

// addAnswers gives each student the latest of their answers that is not empty.
func (b *listBuilder) addAnswers() {
	byOwner := make(map[string][]int, len(b.answers))
	for i, a := range b.answers {
		byOwner[a.owner.ID] = append(byOwner[a.owner.ID], i)
	}
	var orders []timeline
	for i, a := range b.answers {
		own := byOwner[a.owner.ID]
		switch {
		case a.owner.ID == "":
			a.read(a.row) // for its problems
			continue
		case own[0] != i:
			continue
		case len(own) > 1:
			if orders == nil {
				orders = b.timelines()
			}
			own = b.latestFirst(own, orders)
		}
		b.addLatest(own)
	}
}

func (b *listBuilder) addLatest(own []int) {
	for n, i := range own {
		a := b.answers[i]
		list := a.read(a.row)
		if len(list.entries) == 0 {
			continue
		}
		list.owner = a.owner
		b.addList(list)
		for _, earlier := range own[n+1:] {
			if other := b.answers[earlier]; a.isFromForm() {
				b.Notes.Add(other.owner.At().Problem("student %s answered again at %s; the later answer counts, and this one was not read", sheet.Quote(a.owner.ID), a.owner.At().Beside(other.owner.At())))
			} else if len(other.read(other.row).entries) > 0 {
				b.report(a.owner.At().Problem("student %s already has a list at %s; keep one", sheet.Quote(a.owner.ID), other.owner.At().Beside(a.owner.At())))
			}
		}
		return
	}
}

func (b *listBuilder) addList(list draft) {
	if i, begun := b.index[list.owner.ID]; begun { // on a sheet with a row for each choice
		b.report(list.owner.At().Problem("student %s already has a list at %s; keep one", sheet.Quote(list.owner.ID), b.lists[i].owner.At().Beside(list.owner.At())))
		return
	}
	*b.draftOf(list.owner) = list
}

// isFromForm tells a survey's export from a typed table, in which a second row is more likely a mistyped ID.
func (a answer) isFromForm() bool {
	return !a.numbered || a.row.Has(fieldTime) || sheet.Question(a.owner.At().Header) != a.owner.At().Header
}

// timeline has the time of each answer, under one reading of dates such as 1/2/27.
type timeline []time.Time

// timelines returns the readings, month first and day first, under which every
// time is a date. If the file is in order under only one of them, that is the one.
func (b *listBuilder) timelines() []timeline {
	valid := []timeline{}
	for _, dayFirst := range []bool{false, true} {
		times, sound := make(timeline, len(b.answers)), true
		for i, a := range b.answers {
			if cell := a.row.Get(fieldTime); cell != "" {
				times[i] = parseMoment(cell, dayFirst)
				sound = sound && !times[i].IsZero()
			}
		}
		if sound {
			valid = append(valid, times)
		}
	}
	inOrder := slices.DeleteFunc(slices.Clone(valid), func(t timeline) bool { return !slices.IsSortedFunc(t, time.Time.Compare) })
	if len(inOrder) > 0 {
		return inOrder
	}
	return valid
}

// latestFirst orders one student's answers. Equal times go by the file, which 腾讯问卷 lists newest first.
func (b *listBuilder) latestFirst(own []int, readings []timeline) []int {
	var order []int
	agreed := len(readings) > 0
	for _, times := range readings {
		sorted := slices.Clone(own)
		if !times[0].After(times[len(times)-1]) || times[len(times)-1].IsZero() {
			slices.Reverse(sorted)
		}
		untimed := 0
		for _, i := range own {
			if times[i].IsZero() {
				untimed++
			}
		}
		slices.SortStableFunc(sorted, func(i, j int) int { return times[j].Compare(times[i]) })
		agreed = agreed && (order == nil || slices.Equal(order, sorted)) && untimed%len(own) == 0
		order = sorted
	}
	if !agreed {
		first, second := b.answers[own[0]].owner, b.answers[own[1]].owner
		b.report(second.At().Problem("student %s also answered at %s, and the times do not show which answer is later; keep one", sheet.Quote(first.ID), first.At().Beside(second.At())))
		return own[:1]
	}
	return order
}

var (
	wordedMoments = []string{sheet.MomentLayout, sheet.DayLayout, "2 Jan 2006 15:04:05", "2 Jan 2006 15:04", "Jan 2, 2006 15:04:05", "Jan 2, 2006 3:04 PM", "Monday, 2 January 2006, 3:04 PM"}
	moment        = regexp.MustCompile(`^(\d{1,4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d{1,4})(?:\D+(\d\d?)[:：](\d\d)(?:[:：](\d\d))?)?`)
	afternoon     = regexp.MustCompile(`(?i)p\.?m\b|下午|晚上`)
	morning       = regexp.MustCompile(`(?i)a\.?m\b|上午|凌晨`)
)

// parseMoment reads a time as forms export it in any locale, or gives the zero time. One file has one zone.
func parseMoment(cell string, dayFirst bool) time.Time {
	for _, layout := range wordedMoments {
		if at, err := time.Parse(layout, cell); err == nil {
			return at
		}
	}
	// A cell that lost its format has the days since 1899-12-30.
	if days, err := strconv.ParseFloat(cell, 64); err == nil && days > 40_000 && days < 80_000 {
		return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Add(time.Duration(days * float64(24*time.Hour)))
	}
	m := moment.FindStringSubmatch(strings.TrimSpace(cell))
	if m == nil {
		return time.Time{}
	}
	var n [7]int
	for i := 1; i < len(n); i++ {
		n[i], _ = strconv.Atoi(m[i])
	}
	year, month, day, hour := n[3], n[1], n[2], n[4]
	if len(m[1]) == 4 {
		year, month, day = n[1], n[2], n[3]
	} else if dayFirst {
		month, day = day, month
	}
	if afternoon.MatchString(cell) {
		hour = hour%12 + 12
	} else if morning.MatchString(cell) {
		hour %= 12
	}
	at := time.Date(2000+year%100, time.Month(month), day, hour, n[5], n[6], 0, time.UTC)
	if int(at.Month()) != month {
		return time.Time{}
	}
	return at
}
