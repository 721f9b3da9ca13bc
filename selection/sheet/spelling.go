package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// fold keeps only a header's letters and digits, in one case and width.
func fold(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, width.Fold.String(header))
}

var (
	bracketed      = regexp.MustCompile(`[(（\[【][^)）\]】]*[)）\]】]`)
	questionNumber = regexp.MustCompile(`(?i)^[*\s]*(q\s*\d+\s*[.、．:：_)）]?|第\s*\d+\s*题\s*[.、．:：_]?|\d+\s*[.、．:：)）])\s*`)
	questionWords  = regexp.MustCompile(`(?i)^(请(输入|填写|选择|填入|写下|问)?)?([您你]的?|本人的?)?\s*` +
		`(please\s+)?((enter|select|choose|give|provide|type|state|what is|what's|who is|which is)\s+)?(your\s+)?|(是什么|是多少|是谁|是|为)?[\s?？:：*.]*$`)
	// lastPart is the row of a grid question, as forms put it after the question.
	lastPart = regexp.MustCompile(`[(（\[【]([^(（\[【]*)[)）\]】]\s*$|[—:：_-]([^—:：_-]+)[:：]?$`)
)

// Question returns a survey's header without its number.
func Question(header string) string { return questionNumber.ReplaceAllString(header, "") }

// A remark in a header is a hint if it says how to fill the column in, and
// nothing of what the column holds.
var (
	hintWords = regexp.MustCompile(`(?i)[必选可不]填|必[选须需]|可选|可不|留空|可空|为空|^请|勿|^填|^例?如|示例|自动|分隔|隔开|不限|唯一|重复|格式|` +
		`文本|数字|整数|小数|字[以之]?内|[单多]选|填空|下拉|排序题|中文|全[称名]|完整|真实|上限|最多|满分|分制|为最|一致|为准|\d+\s*[位字]|^[人个名分位项%*]$|` +
		`\b(optional|required|mandatory|if any|e\.?g|example|format|split|separated|blank|empty|unique|text|numbers?|numeric|integer|digits|characters|` +
		`full|max|maximum|out of|scale|is best|please|enter|select|as (on|in|shown))\b|^(\d{2,}|\d\.\d+|\d+\s*[-~–/]\s*[\d.]+|/\s*[\d.]+)\s*(届|级|年度?)?$`)
	meaningWords = regexp.MustCompile(`(?i)排名|名次|位次|百分比|剩余|余额|已|[去上往]年|上届|下限|最少|至少|辅修|第二|拼音|越[大高小低]|理由|原因|学硕|专硕|博士|硕士|本科|` +
		`rank|position|percentile|remain|left|used|taken|last year|previous|\bmin(imum|or)?\b|second|higher|lower|reason|part.time|full.time`)
)

// spelling is one way to read a header: as a name, with remarks that must not change its meaning.
type spelling struct {
	name    string
	remarks []string
	// translation is the header's other half, if that is in another script.
	translation string
}

// spellings gives a header without brackets and a question's wording, then each
// half of one that is written in two languages.
func spellings(header string) []spelling {
	header = Question(header)
	remarks := bracketed.FindAllString(header, -1)
	bare := questionWords.ReplaceAllString(strings.TrimSpace(bracketed.ReplaceAllString(header, "")), "")
	all := []spelling{{name: header}, {name: bare, remarks: remarks}}
	if at := strings.IndexAny(bare, "/\n"); at >= 0 {
		for _, pair := range [][2]string{{bare[:at], bare[at+1:]}, {bare[at+1:], bare[:at]}} {
			if hasHan(pair[0]) != hasHan(pair[1]) {
				all = append(all, spelling{pair[0], remarks, pair[1]})
			} else {
				all = append(all, spelling{name: pair[0], remarks: append(slices.Clip(remarks), pair[1])})
			}
		}
	} else if chinese, other := splitScripts(bare); chinese != "" && other != "" {
		all = append(all, spelling{name: chinese, remarks: append(slices.Clip(remarks), other)})
	}
	return all
}

func isHan(r rune) bool       { return r > unicode.MaxASCII && unicode.Is(unicode.Han, r) }
func hasHan(text string) bool { return strings.ContainsFunc(text, isHan) }

// splitScripts parts a header such as "学号 Student ID" at the space beside its Chinese.
func splitScripts(text string) (chinese, other string) {
	words := strings.Fields(text)
	return strings.Join(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !hasHan(w) }), ""),
		strings.Join(slices.DeleteFunc(words, hasHan), " ")
}

// keepsMeaning reports whether the remarks leave the header a name of the field.
func (m matcher) keepsMeaning(s spelling, field *Field) bool {
	name := fold(s.name)
	alters := func(remark string) bool {
		return slices.ContainsFunc(meaningWords.FindAllString(remark, -1), func(word string) bool { return !strings.Contains(name, fold(word)) })
	}
	namesField := func(folded string) bool { return m.known[folded].field == field }
	for _, remark := range s.remarks {
		folded := fold(remark)
		switch {
		case folded == "" || namesField(folded) || namesField(name+folded) || namesField(folded+name):
		case slices.ContainsFunc(field.Hints, func(hint string) bool { return fold(hint) == folded }):
		case alters(remark) || !hintWords.MatchString(strings.Trim(width.Fold.String(remark), "()[]【】 ")):
			return false
		}
	}
	return namesField(fold(s.translation)) || !alters(s.translation)
}

// recognise says which field a header names, or that it marks another kind of table.
func (m matcher) recognise(header string) (means meaning, foreign bool) {
	const longest = 2000
	if means, ok := m.known[fold(header)]; ok || header == "" || len(header) > longest {
		return means, false
	}
	for _, s := range spellings(header) {
		name := fold(s.name)
		if means, ok := m.known[name]; ok && (means.fit == mapped || m.keepsMeaning(s, means.field)) {
			means.fit = min(means.fit, hinted)
			return means, false
		}
		if m.foreign[name] {
			return meaning{}, true
		}
	}
	if part := lastPart.FindStringSubmatch(header); part != nil {
		if means := m.known[fold(part[1]+part[2])]; means.fit > 0 && (means.field.Subquestion || strings.HasPrefix(part[0], "—")) {
			return meaning{means.field, min(means.fit, vague)}, false
		}
	}
	return meaning{}, false
}
