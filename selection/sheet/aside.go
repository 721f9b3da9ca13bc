package sheet

import (
	"regexp"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// An aside is a row among the data that is there for people to read, such as AsideNote.
const (
	AsideNote    selection.Phrase = "this total or note"
	asideExample selection.Phrase = "this example"
	asideHint    selection.Phrase = "this row of hints"
)

var (
	totalLabel = regexp.MustCompile(`(?i)^([合总小共累]\s*计|(grand |sub[- ]?)?totals?)\s*[:：]?$`)
	// otherLabel may have a value beside it in the cell, or the name of a group before it.
	otherLabel = regexp.MustCompile(`(?i)[合总小共]\s*计|^总?共?\s*\d+\s*[人名位条]|^总人?数|^人数|\bsub-?total\b|^(grand )?total\b[ :]|\stotal$|` +
		`^(注|备注|说明|注意|注意事项|填表说明|日期|时间|电话|notes?|source|date|signature|signed|contact)\s*[:：]|^(备注|说明|日期|以下空白)$|` +
		`^([制填]\s*表|填报|审\s*[核批]|复核|批准|经办|负责|联系|导出|打印)\s*(人|者|单位|日期|时间|电话|方式)?\s*([:：(（].*|签[字名].*)?$|签[字名章]|[盖公]章|` +
		`^(院长|系主任|教学秘书|教务员|辅导员)\s*([:：].*)?$|^(prepared|compiled|checked|reviewed|approved|signed|exported|generated|printed) (by|on|at)\b`)
	exampleLabel = regexp.MustCompile(`(?i)^[(（\[【]?((填写)?[示样范举]例|例如|例)(数据|行)?\s*(\d*$|[:：,，)）\]】])|^[(\[]?(example|sample|e\.?g\.?)( row| data| only)?\s*(\d?$|[:)\]])|^e\.g\. `)
	exampleMark  = regexp.MustCompile(`(?i)^[示样范]例(数据|行)?$|^example( row| data| only)?$|[(（\[【]([示样范]例|example)[)）\]】]|[此本该]行.{0,2}[示样范]例|([示样范]例|example).{0,16}(删除|delete)`)
	instruction  = regexp.MustCompile(`(?i)^[(（\[【*]?\s*([必选]填|可选|可以?[留为]空|请(填|输|选|勿|按)|不[能可得](为空|重复|修改)|\d+\s*位|(required|optional|mandatory|please|enter|must)\b)|必填|^\{"ImportId"`)
	inBrackets   = regexp.MustCompile(`^[(（\[【].*[)）\]】]$`)
)

// aside says what a row is if it is not data. Labels count in the key's column,
// or in front of it. A name or a remark in a row that has an ID may say anything.
func (t *rowTaker) aside(cells Cells) selection.Phrase {
	if slices.ContainsFunc(cells, marksExample) {
		return asideExample
	}
	key, first := cells.At(t.key), cells[0]
	if isPlainID(key) && (int(first.column) == t.key || isPlainID(first.text) || len(key) > longestCount && t.read[int(first.column)] && !hasColon(first.text)) {
		return ""
	}
	labels := []string{key}
	if column := int(first.column); key == "" || !t.read[column] && !remarksHeader.MatchString(t.head.cells.At(column)) {
		labels = append(labels, first.text)
	}
	switch {
	case slices.ContainsFunc(labels, exampleLabel.MatchString):
		return asideExample
	case totalLabel.MatchString(first.text) || totalLabel.MatchString(key) || t.hasLabel(key, labels):
		return AsideNote
	case t.key >= 0 && isHint(key, cells):
		return asideHint
	case t.key >= 0 && !t.schema.Open && !slices.ContainsFunc(cells, func(c cell) bool { return t.read[int(c.column)] }):
		return AsideNote
	}
	return ""
}

// hasLabel allows for a date or a count that happens to stand in the key's column, after a label with a colon.
func (t *rowTaker) hasLabel(key string, labels []string) bool {
	return slices.ContainsFunc(labels, func(label string) bool {
		return otherLabel.MatchString(label) && (!isPlainID(key) || len(key) <= longestCount || hasColon(label))
	})
}

// longestCount is the most digits of a total that stands in the key's column.
const longestCount = 5

func hasColon(text string) bool { return strings.ContainsAny(text, ":：") }

var remarksHeader = regexp.MustCompile(`(?i)备注|说明|note|remark|comment`)

func marksExample(c cell) bool {
	return (strings.Contains(c.text, "例") || strings.Contains(c.text, "xample") || strings.Contains(c.text, "XAMPLE")) && exampleMark.MatchString(c.text)
}

func isPlainID(text string) bool {
	hasDigit := false
	for _, c := range []byte(text) {
		isDigit := c >= '0' && c <= '9'
		if !isDigit && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') {
			return false
		}
		hasDigit = hasDigit || isDigit
	}
	return hasDigit
}

func isHint(key string, cells Cells) bool {
	return instruction.MatchString(key) || !slices.ContainsFunc(cells, func(c cell) bool {
		return !instruction.MatchString(c.text) && (!inBrackets.MatchString(c.text) || SaysNothing(c.text))
	})
}
