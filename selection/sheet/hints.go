package sheet

import (
	"slices"
	"strings"
)

// FieldNames lists what a column hint can name.
func (s Schema) FieldNames() []string {
	names := make([]string, len(s.Fields))
	for i, field := range s.Fields {
		names[i] = field.Name
	}
	return names
}

// MapColumn takes a hint of the form FIELD=HEADER, and reports whether it names one of fields.
func (f *File) MapColumn(hint string, fields []string) bool {
	field, header, ok := strings.Cut(hint, "=")
	if field = strings.ToLower(strings.TrimSpace(field)); !ok || !slices.Contains(fields, field) {
		return false
	}
	if f.Columns == nil {
		f.Columns = map[string]string{}
	}
	f.Columns[field] = strings.TrimSpace(header)
	return true
}

// ListFields words the fields, with only the first two of a numbered series.
func ListFields(fields []string) string {
	listed := slices.DeleteFunc(slices.Clone(fields), func(field string) bool {
		number := strings.Trim(field, "abcdefghijklmnopqrstuvwxyz_")
		return number != "" && number != "1" && number != "2"
	})
	if len(listed) < len(fields) {
		listed = append(listed, "…")
	}
	return strings.Join(listed, ", ")
}
