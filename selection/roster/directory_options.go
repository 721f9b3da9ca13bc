package roster

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// A form's options are written for students to read: "C.林晚舟", "林晚舟 (T01)",
// "T01 Mara Quill" or "林晚舟（教授）".

const (
	// joiners stand between the parts of one option, and listSeparators between options.
	joiners        = " \t\u3000\u00a0-–—_:：()（）[]【】/|"
	listSeparators = ";；、,，→➔➜⇒>＞┋|/\n"
	longestOption  = 1000
)

var (
	optionLabel = regexp.MustCompile(`(?i)^(?:([a-z]{1,2}|\d{1,3})\s*([.．、)）:：])|[(（]\d{1,3}[)）]|[①-⑳]|(?:第[一二三四五六七八九十\d]+志愿|志愿[一二三四五六七八九十\d]+)\s*[:：]?)\s*(\S.*)$`)
	honorific   = regexp.MustCompile(`(?i)^((assoc(iate)?|asst|prof(essor)?|dr|mr|mrs|ms)\.?\s+)+|\s*(老师|副?教授|讲师|副?研究员|博士)$`)
	looksLikeID = regexp.MustCompile(`^[A-Za-z]*\d{2,}[A-Za-z\d]*$|^[A-Za-z]+\d+$`)
)

func (d *directory) findOption(text string) match {
	if len(text) > longestOption {
		return match{}
	}
	if bare := honorific.ReplaceAllString(text, ""); bare != text && d.subject != ofTopics {
		if m := d.oneOf(d.named(bare)); m.found() || m.shared != nil {
			return m
		}
	}
	if parts := optionLabel.FindStringSubmatch(text); parts != nil {
		// Where IDs are as short as labels, "1、2" is a list.
		_, labelIsID := d.ids.Find(parts[1])
		_, restIsID := d.ids.Find(parts[3])
		if m := d.find(parts[3]); (m.found() || m.shared != nil || m.claimed != "") && (!labelIsID || parts[2] != "、" && !restIsID) {
			return m
		}
	}
	halves := halvesOf(text)
	byID := d.findByID(halves)
	if byID.found() || byID.claimed != "" && len(d.named(byID.name)) > 0 {
		return byID
	}
	if byName := d.findByName(halves); byName.found() || byName.shared != nil {
		return byName
	}
	return byID
}

// halves is a text cut in two. The cut is weak if it may lie inside a name.
type halves struct {
	left, right string
	weak        bool
}

// halvesOf cuts a text at each joiner, and where Chinese meets other letters or digits.
func halvesOf(text string) (all []halves) {
	const most = 64
	previous := ' '
	for i, r := range text {
		joins := strings.ContainsRune(joiners, r)
		if !strings.ContainsRune(joiners, previous) && (joins || isHan(r) != isHan(previous)) && len(all) < most {
			right := strings.TrimLeft(text[i:], joiners)
			gap := text[i : len(text)-len(right)]
			if right = strings.TrimRight(right, joiners); right != "" {
				weak := !isHan(previous) && (strings.TrimSpace(gap) == "" || gap == "-")
				all = append(all, halves{strings.TrimLeft(text[:i], joiners), right, weak})
			}
		}
		previous = r
	}
	return all
}

// findByID takes an ID at either end, if the rest describes its owner.
func (d *directory) findByID(all []halves) (m match) {
	for _, h := range all {
		for _, pair := range [][2]string{{h.left, h.right}, {h.right, h.left}} {
			id, isID := d.ids.Find(pair[0])
			switch {
			case !isID:
			case d.describes(d.listings[id], pair[1]):
				return match{id: id}
			case m.claimed == "" || len(d.named(pair[1])) > 0:
				m = match{claimed: id, name: pair[1]}
			}
		}
	}
	return m
}

// findByName takes a name and a remark. The remark may tell namesakes apart, and
// must do so beside a title, where it could be part of another title.
func (d *directory) findByName(all []halves) match {
	for _, h := range slices.Backward(all) {
		for _, pair := range [][2]string{{h.left, h.right}, {h.right, h.left}} {
			ids := d.named(pair[0])
			described := slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
				return !d.listings[id].isAbout(pair[1]) || d.namesAnother(id, pair[1])
			})
			if len(described) > 0 {
				return d.oneOf(described)
			}
		}
		if ids := d.named(h.left); len(ids) > 0 && !h.weak && d.subject != ofTopics && !d.namesAnother(ids[0], h.right) &&
			!slices.ContainsFunc(wordsOf(h.right), looksLikeID.MatchString) {
			return d.oneOf(ids)
		}
	}
	return match{}
}

func (l listing) isAbout(text string) bool {
	key := looseKey(text)
	return slices.ContainsFunc(l.about[:], func(about string) bool { return about != "" && strings.Contains(key, looseKey(about)) })
}

// describes reports whether a text has the listing's name, or what else is known of it, and no other's.
func (d *directory) describes(l listing, text string) bool {
	d.index()
	if looseKey(text) == looseKey(l.name) {
		return true
	}
	if d.subject == ofTopics {
		return len(d.named(text)) == 0 && (strings.Contains(looseKey(text), looseKey(l.name)) || l.isAbout(text))
	}
	return !d.namesAnother(l.id, text) && selection.NamesAgree(text, l.name)
}

func (d *directory) namesAnother(id, text string) bool {
	if d.subject == ofTopics {
		return false // words of titles are common, and a teacher's ID may be a topic's too
	}
	pieces := slices.Concat([]string{text}, wordsOf(text), strings.FieldsFunc(text, isListSeparator))
	return slices.ContainsFunc(pieces, func(piece string) bool {
		other, isID := d.ids.Find(piece)
		named := d.named(piece)
		return isID && other != id && utf8.RuneCountInString(piece) > 1 || len(named) > 0 && !slices.Contains(named, id)
	})
}

func isListSeparator(r rune) bool { return strings.ContainsRune(listSeparators, r) }

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return isListSeparator(r) || strings.ContainsRune(joiners, r) })
}

var arrows = strings.NewReplacer("->", ">", "=>", ">", "—>", ">", "\r", "")

// splitList cuts a cell that holds a whole list. Parts that together are one
// name or title, such as "Graphs, trees and flows", stay together.
func (d *directory) splitList(cell string) (options []string) {
	cell = arrows.Replace(cell)
	parts := spansOutsideBrackets(cell, listSeparators)
	for i := 0; i < len(parts); i++ {
		last := d.endOfOption(cell, parts[i:]) + i
		option := strings.TrimSpace(cell[parts[i].start:parts[last].end])
		words := strings.FieldsFunc(option, unicode.IsSpace)
		switch i = last; {
		case sheet.SaysNothing(option):
		case len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !d.find(word).found() }) && !d.sameOption(option, words):
			options = append(options, words...)
		default:
			options = append(options, option)
		}
	}
	return options
}

// sameOption reports whether words such as "T01 林晚舟" are one option, though each would do alone.
func (d *directory) sameOption(option string, words []string) bool {
	return d.listings == nil || d.findPlain(option).found() ||
		!slices.ContainsFunc(words, func(word string) bool { return d.find(word).id != d.find(words[0]).id }) && d.find(option).found()
}

// endOfOption returns the index of the last part of the option that the first part begins.
func (d *directory) endOfOption(cell string, parts []span) int {
	const mostParts = 8
	if d.listings == nil || strings.TrimSpace(cell[parts[0].start:parts[0].end]) == "" {
		return 0
	}
	parts = parts[:min(len(parts), mostParts)]
	upTo := func(last int) string { return strings.TrimSpace(cell[parts[0].start:parts[last].end]) }
	if _, exact := d.listings[upTo(0)]; exact {
		return 0
	}
	for last := len(parts) - 1; last > 0; last-- {
		if m := d.findPlain(upTo(last)); (m.found() || m.shared != nil) && looseKey(cell[parts[last].start:parts[last].end]) != "" {
			return last
		}
	}
	for last := range parts {
		if m := d.find(upTo(last)); m.found() || m.shared != nil {
			return last
		}
	}
	return 0
}

// span is part of a text, in bytes.
type span struct{ start, end int }

func spansOutsideBrackets(text, separators string) (spans []span) {
	start, depth := 0, 0
	for i, r := range text {
		switch {
		case strings.ContainsRune("(（[【", r):
			depth++
		case strings.ContainsRune(")）]】", r):
			depth = max(0, depth-1)
		case depth == 0 && strings.ContainsRune(separators, r):
			spans, start = append(spans, span{start, i}), i+utf8.RuneLen(r)
		}
	}
	return append(spans, span{start, len(text)})
}
