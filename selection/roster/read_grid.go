package roster

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// Best is the end of a scale of numbers at which the first choice is.
type Best string

// The ends.
const (
	Lowest  Best = "lowest"
	Highest Best = "highest"
)

// Known reports whether b is one of the ends, or empty.
func (b Best) Known() bool { return b == "" || b == Lowest || b == Highest }

// optionColumn is the column of one teacher or topic.
type optionColumn struct {
	id string
	// question is what the header has in front of the option.
	question string
	// words is the column in which Moodle's Fair Allocation words the rating, or 0.
	words int
}

// columnPerOption reads a sheet whose headers name teachers or topics, and reports whether it is one.
func (b *listBuilder) columnPerOption(s sheet.Sheet) (listReader, bool) {
	if b.options.listings == nil {
		return nil, false
	}
	options, problems := map[int]optionColumn{}, len(b.Problems)
	unread := s.Unread()
	for _, column := range unread {
		if b.used[column] {
			continue
		}
		header := s.Headers.At(column)
		text, m := b.options.findInHeader(header)
		if text == "" {
			continue
		}
		if !m.found() {
			b.report(b.options.problem(text, m, s.AtHeader(column)))
		}
		option := optionColumn{id: m.id, question: header[:strings.LastIndex(header, text)]}
		for next := column + 1; next <= column+2 && isMoodleCompanion(header, s.Headers.At(next)); next++ {
			option.words = column + 1
			b.use(next)
		}
		options[column] = option
		b.use(column)
	}
	if len(options) == 0 {
		return nil, false
	}
	b.findStrangers(s, unread, options)
	best := b.bestOf(s, options)
	if len(b.Problems) > problems {
		return nil, true
	}
	return func(row sheet.Row) draft { return b.readRatings(row, options, best) }, true
}

// findInHeader finds the option at the end of a header: "Rank the advisors [T01]", "3、请排序(林晚舟)", or the option alone.
func (d *directory) findInHeader(header string) (text string, m match) {
	const mostTries = 32
	rest := sheet.Question(header)
	for range mostTries {
		for _, text := range []string{rest, trimClosing(rest)} {
			if m := d.find(text); m.found() || m.shared != nil || m.claimed != "" && len(d.named(m.name)) > 0 {
				return text, m
			}
		}
		at := strings.IndexAny(rest, "[(（【:：—_?？.。-")
		if at < 0 {
			break
		}
		_, size := utf8.DecodeRuneInString(rest[at:])
		rest = strings.TrimSpace(rest[at+size:])
	}
	return "", match{}
}

func trimClosing(text string) string {
	if last, size := utf8.DecodeLastRuneInString(text); strings.ContainsRune("])）】", last) {
		return strings.TrimSpace(text[:len(text)-size])
	}
	return text
}

// isMoodleCompanion knows "X - Text" and "X - Allocation", in any of Moodle's languages.
func isMoodleCompanion(header, next string) bool {
	suffix, ok := strings.CutPrefix(next, header)
	return ok && strings.HasPrefix(strings.TrimSpace(suffix), "- ")
}

var surveyColumn = regexp.MustCompile(`(?i)序号|编号|总分|时长|用时|时间|年级|班|来源|^(id|no\.?|#)$|total|points|time|year|class|group`)

// findStrangers refuses a column among the options that names none, since its ranks would be lost.
func (b *listBuilder) findStrangers(s sheet.Sheet, unread []int, options map[int]optionColumn) {
	questions := map[string]bool{}
	for _, option := range options {
		questions[option.question] = option.question != ""
	}
	holdsRanks := func(cell string) bool {
		n, _, ok := parseRating(cell)
		return ok && n <= len(s.Headers)
	}
	for _, column := range unread {
		header := s.Headers.At(column)
		if b.used[column] {
			continue
		}
		beside := (b.used[column-1] || b.used[column+1] || isMoodleCompanion(header, s.Headers.At(column+1))) && !surveyColumn.MatchString(header)
		for question, asked := range questions {
			beside = beside || asked && strings.HasPrefix(header, question)
		}
		if beside && !isMoodleCompanion(s.Headers.At(column-1), header) && mostly(s, column, holdsRanks) {
			b.report(s.AtHeader(column).Problem("this column holds ranks, but its header names no %s in the cohort; correct the header, or delete the column", subjectNames[b.options.subject]))
		}
	}
}

var (
	oneIsBest  = regexp.MustCompile(`(?i)\b1\s*(=|is|being|as|for|为|是|表示|代表)\s*(the |your )?(best|first|top|most|highest|favou?rite|最(想|喜欢|优先|高|满意|希望)|第一|首选)|越小`)
	oneIsWorst = regexp.MustCompile(`(?i)\b1\s*(=|is|being|as|for|为|是|表示|代表)\s*(the |your )?(worst|last|least|lowest|最(不|低))|越[大高]|higher`)
	asksRanks  = regexp.MustCompile(`(?i)\brank|\border|排序|排名|顺序|志愿`)
	asksScores = regexp.MustCompile(`(?i)\b(rate|rating|score|points|stars)\b|[打评]分|分数|分值`)
)

// bestOf tells which end of the numbers is best, and reports it if numbers are used and nothing says.
func (b *listBuilder) bestOf(s sheet.Sheet, options map[int]optionColumn) Best {
	var questions strings.Builder
	moodle := false
	for _, option := range options {
		questions.WriteString(option.question + "\n")
		moodle = moodle || option.words > 0
	}
	says := func(pattern *regexp.Regexp) bool { return pattern.MatchString(questions.String()) }
	switch {
	case b.best != "":
		return b.best
	case moodle || says(oneIsWorst) && !says(oneIsBest):
		return Highest
	case says(oneIsBest) && !says(oneIsWorst) || says(asksRanks) && !says(asksScores) && !says(oneIsWorst):
		return Lowest
	case says(asksScores) && !says(asksRanks) && !says(oneIsBest):
		return Highest
	}
	for _, row := range s.Rows {
		for column, cell := range row.Cells.All() {
			if n, ordinal, ok := parseRating(cell); ok && n > 0 && !ordinal && options[column].id != "" {
				b.report(row.AtColumn(column).Problem("nothing says whether the lowest number is the first choice or the highest is; say which with %s or %s", selection.NextBest.With(string(Lowest)), selection.NextBest.With(string(Highest))))
				return ""
			}
		}
	}
	return Lowest
}

func (b *listBuilder) readRatings(row sheet.Row, options map[int]optionColumn, best Best) (list draft) {
	ordinals := 0
	for column, cell := range row.Cells.All() {
		option, isOption := options[column]
		if !isOption {
			continue
		}
		n, ordinal, ok := parseRating(cell)
		if rank, inWords, _ := parseRating(row.Cells.At(option.words)); option.words > 0 && inWords && n > 0 {
			n, ordinal = rank, true
		}
		switch {
		case !ok:
			b.report(row.AtColumn(column).Problem("%s is not a rank such as 1, 2nd choice or 第三志愿", sheet.Quote(cell)))
			continue
		case n == 0:
			continue
		case ordinal:
			ordinals++
		case best == Highest:
			n, list.scored = -n, true
		}
		list.entries = append(list.entries, entry{Mention{option.id, row.Ref(column)}, n})
	}
	if list.scored && ordinals > 0 {
		b.report(row.At("").Problem("the row has both scores and ranks in words; use one or the other"))
	}
	return list
}
