package roster

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// quotaColumn holds each teacher's quota for one type of student.
type quotaColumn struct {
	column      int
	studentType string
}

const (
	seatWords  = `(?:招生|指导|可带)?(?:名额|指标数?|quota)`
	countWords = `(?:招生|指导|可带)?(?:名额|指标数?|人数|quota|capacity|seats|places)`
)

var (
	// Any word but a few may be a type in front of 名额, as majors are.
	openQuota = regexp.MustCompile(`(?i)^(.+?)[\s_-]*` + seatWords + `$|^quota[\s_:-]+(.+)$`)
	notAType  = regexp.MustCompile(`(?i)剩|余|已|总|合计|[去上往今本]年|上届|最[少低多大高]|[上下]限|计划|追加|新增|\d{4}|remain|left|used|taken|total|last|previous|\bm(in|ax)`)
	// These count only for a type that is well known, or that a student has.
	guardedQuota = regexp.MustCompile(`(?i)^` + countWords + `\s*[(:_-]\s*(.+?)\)?$|^(.+?)[\s_-]*` + countWords + `$`)
	knownType    = regexp.MustCompile(`(?i)^([学专][硕博]|直博生?|硕博连读|(学术|专业)(型|学位)?(硕士|博士)|学术型|专业型|(本科|硕士|博士|研究|留学|推免|统考)生?|非?全日制|非全|` +
		`[bm](sc|a|eng)|mres|mphil|phd|undergraduates?|postgraduates?|master'?s?|academic|professional|(full|part).time)$`)
	fillingHint = regexp.MustCompile(`(?i)\s*\((人|个|名|[必选]填|optional|required)\)$`)
)

// quotaType returns the type that a header such as 学硕名额 gives quotas for, or "".
func quotaType(header string, types map[string]bool) string {
	header = fillingHint.ReplaceAllString(strings.Trim(width.Fold.String(strings.Join(strings.Fields(header), " ")), "* "), "")
	if m := guardedQuota.FindStringSubmatch(header); m != nil && (knownType.MatchString(m[1]+m[2]) || types[m[1]+m[2]]) {
		return m[1] + m[2]
	}
	if m := openQuota.FindStringSubmatch(header); m != nil && !notAType.MatchString(m[1]+m[2]) && utf8.RuneCountInString(header) < maxName {
		return m[1] + m[2]
	}
	return ""
}

// quotaColumns finds a sheet's quota columns, and notes them and those that stay unread.
func (r *reading) quotaColumns(s sheet.Sheet, types map[string]bool) (columns []quotaColumn) {
	used := map[int]bool{}
	for _, column := range s.Unread() {
		studentType := quotaType(s.Headers.At(column), types)
		if studentType == "" {
			continue
		}
		columns, used[column] = append(columns, quotaColumn{column, studentType}), true
		empty := 0
		for _, row := range s.Rows {
			if sheet.SaysNothing(row.Cells.At(column)) {
				empty++
			}
		}
		at := s.AtHeader(column)
		if empty > 0 {
			r.Notes.Add(at.Problem("read as quotas for students of the type %s; the empty cells (%d) set no quota, so write 0 for a teacher who takes none", sheet.Quote(studentType), empty))
		} else {
			r.Notes.Add(at.Problem("read as quotas for students of the type %s", sheet.Quote(studentType)))
		}
	}
	s.NoteUnread(&r.Notes, used)
	return columns
}

func (r *reading) appendQuotas(quotas []QuotaRow, row sheet.Row, columns []quotaColumn) []QuotaRow {
	for _, c := range columns {
		cell := row.Cells.At(c.column)
		quota := QuotaRow{Type: c.studentType, At: row.AtColumn(c.column), source: source{row}, None: sheet.SaysNothing(cell) || anyMajor.MatchString(cell)}
		if !quota.None {
			quota.Capacity = r.capacity(cell, quota.At)
		}
		quotas = append(quotas, quota)
	}
	return quotas
}

func (r *reading) quotas(file *sheet.File, types map[string]bool) (quotas []QuotaRow) {
	for _, s := range r.table(file, quotaSchema).Sheets {
		if s.Has(fieldType) && s.Has(fieldCapacity) {
			s.NoteUnread(&r.Notes, nil)
			for _, row := range s.Rows {
				quotas = append(quotas, r.quota(row))
			}
			continue
		}
		delete(s.Columns, fieldType)
		delete(s.Columns, fieldCapacity)
		columns := r.quotaColumns(s, types)
		if len(columns) == 0 {
			r.report(s.At().Problem("quotas need the columns teacher_id, type and capacity, or teacher_id and a column such as 学硕名额 for each type; map other headers with %s", selection.NextColumn))
		}
		for _, row := range s.Rows {
			quotas = r.appendQuotas(quotas, row, columns)
		}
	}
	return quotas
}

func (r *reading) quota(row sheet.Row) QuotaRow {
	cell := row.Get(fieldCapacity)
	quota := QuotaRow{Type: r.text(row, fieldType, maxName), At: row.At(fieldCapacity), source: source{row}, None: anyMajor.MatchString(cell)}
	if !quota.None {
		quota.Capacity = r.capacity(cell, quota.At)
	}
	if selection.TypeKey(quota.Type) == "" {
		r.report(row.At(fieldType).Problem("the type is empty"))
	}
	return quota
}
