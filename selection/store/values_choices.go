package store

import (
	"bytes"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// choicesValue stores a list as teachers' IDs, as format 1 did, or else as pairs of teacher and topic.
func choicesValue(choices []selection.Choice) any {
	if !slices.ContainsFunc(choices, func(c selection.Choice) bool { return c.Topic != "" }) {
		return listValue(selection.TeachersOf(choices))
	}
	pairs := make([][2]string, len(choices))
	for i, c := range choices {
		pairs[i] = [2]string{string(c.Teacher), string(c.Topic)}
	}
	return listValue(pairs)
}

// choicesOf reads what choicesValue stored.
func choicesOf(stored []byte) ([]selection.Choice, error) {
	if !bytes.HasPrefix(stored, []byte("[[")) {
		teachers, err := listOf[selection.TeacherID](stored)
		return selection.ChoicesOf(teachers...), err
	}
	pairs, err := listOf[[2]string](stored)
	choices := make([]selection.Choice, len(pairs))
	for i, pair := range pairs {
		choices[i] = selection.Choice{Teacher: selection.TeacherID(pair[0]), Topic: selection.TopicID(pair[1])}
	}
	return choices, err
}

// rejectionsOf reads a list of objects, or the teachers' IDs that format 1 stored.
func rejectionsOf(stored []byte) (rejections selection.Rejections, err error) {
	if bytes.HasPrefix(stored, []byte("[{")) {
		return listOf[selection.Rejection](stored)
	}
	choices, err := choicesOf(stored)
	for _, choice := range choices {
		rejections = append(rejections, selection.Rejection{Choice: choice})
	}
	return rejections, err
}
