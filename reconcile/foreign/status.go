package foreign

import (
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection/sheet"
)

// Only words that mean the same in every system are known. Numbers, and words
// such as "pending", hold a seat in some systems and not in others.
var (
	seatWords = []string{"selected", "confirmed", "accepted", "approved", "assigned", "matched",
		"已选", "已选，待导师确认", "已选择", "已选中", "已确认", "确认", "通过", "已通过", "审核通过", "同意", "已同意", "已接受", "已接收", "已录取", "已分配", "成功"}
	noSeatWords = []string{"init", "selecting", "rejected", "declined", "withdrawn", "cancelled", "canceled", "failed",
		"尚无导师", "志愿或申请已提交", "未选", "未选择", "拒绝", "已拒绝", "未通过", "不通过", "驳回", "已驳回", "退选", "已退选", "取消", "已取消", "已撤回", "已撤销", "落选", "失败"}
)

// statusReader decides which of another system's rows hold a seat.
type statusReader struct {
	seatStatuses []string
	// seen has each distinct status, and unknown those that cannot be judged.
	seen    map[string]bool
	unknown []string
	firstAt sheet.Place
}

func hasFold(words []string, word string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(strings.TrimSpace(w), word) })
}

func (s *statusReader) holdsSeat(row sheet.Row, hasTeacher bool) bool {
	if !row.Has("status") {
		return hasTeacher
	}
	status := row.Get("status")
	isNew := !s.seen[status]
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	switch {
	case len(s.seatStatuses) > 0:
		s.seen[status] = true
		return hasFold(s.seatStatuses, status)
	case hasFold(seatWords, status):
		return true
	case hasTeacher && isNew && !hasFold(noSeatWords, status):
		if s.seen[status], s.unknown = true, append(s.unknown, sheet.Quote(status)); len(s.unknown) == 1 {
			s.firstAt = row.At("status")
		}
	}
	return false
}

// problems refuses to guess: a wrong guess would give a verdict on other data.
func (s *statusReader) problems(file string) sheet.Problems {
	const most = 8
	if len(s.unknown) > 0 {
		return sheet.Problems{s.firstAt.Problem(
			"cannot tell whether these statuses hold a seat: %s; list all that do with --seat-status A,B",
			strings.Join(s.unknown[:min(len(s.unknown), most)], ", "))}
	}
	var problems sheet.Problems
	for _, given := range s.seatStatuses {
		used := false
		for status := range s.seen {
			used = used || hasFold([]string{given}, status)
		}
		if !used {
			problems = append(problems, sheet.Place{File: file}.Problem(
				"no row has the status %s; check --seat-status, or name the column with --column status=HEADER", sheet.Quote(given)))
		}
	}
	return problems
}
