package store

import (
	"time"

	"github.com/goccy/go-json"

	"github.com/duoselect/duoselect/selection"
)

// errDamagedRow marks a stored value that no release could have written.
var errDamagedRow = selection.Errorf("a damaged row")

// micros is a time as it is stored. The zero time is 0.
func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

func timeOf(micros int64) time.Time {
	if micros == 0 {
		return time.Time{}
	}
	return time.UnixMicro(micros).UTC()
}

// orNull stores empty text as NULL.
func orNull[T ~string](text T) any {
	if text == "" {
		return nil
	}
	return string(text)
}

// listValue stores a list as a JSON array, and an empty one as NULL.
func listValue[T any](list []T) any {
	if len(list) == 0 {
		return nil
	}
	text, _ := json.Marshal(list)
	return string(text)
}

// listOf reads what listValue stored.
func listOf[T any](stored []byte) (list []T, err error) {
	if len(stored) == 0 {
		return nil, nil
	}
	if err := json.Unmarshal(stored, &list); err != nil {
		return nil, selection.Errorf("%w holds a list that is not JSON: %w", errDamagedRow, err)
	}
	return list, nil
}
