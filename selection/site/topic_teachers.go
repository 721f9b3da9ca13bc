package site

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/engine"
)

// topicTeachers knows whose each topic is, so that a decision can lock the teacher before
// it reads the topic. No topic changes its teacher, so nothing here goes out of date.
type topicTeachers struct {
	cohort string
	loaded map[selection.TopicID]selection.TeacherID
	added  sync.Map // the same, for topics that were made since
}

func (s *Site) loadTopicTeachers(ctx context.Context, _ *topicTeachers) (*topicTeachers, error) {
	cohort := s.Cohort().ID // first, so that a replaced rehearsal's topics never pass for the new one's
	loaded, err := s.Store.TopicTeachers(ctx)
	return &topicTeachers{cohort: cohort, loaded: loaded}, err
}

func (t *topicTeachers) find(topic selection.TopicID) selection.TeacherID {
	if teacher, ok := t.loaded[topic]; ok {
		return teacher
	}
	if teacher, ok := t.added.Load(topic); ok {
		return teacher.(selection.TeacherID)
	}
	return ""
}

// findTeachers gives every topic that cmd names its teacher. An unknown topic gets none.
func (s *Site) findTeachers(cmd *selection.Command, cohort string) error {
	var topics []selection.TopicID
	for choice := range cmd.Named {
		if choice.Topic != "" {
			topics = append(topics, choice.Topic)
		}
	}
	if len(topics) == 0 {
		return nil
	}
	known, err := s.teachersOfTopics(topics, cohort)
	if err != nil {
		return err
	}
	cmd.SetTeachers(func(choice selection.Choice) selection.TeacherID {
		if choice.Topic == "" {
			return choice.Teacher
		}
		found := known.find(choice.Topic)
		if choice.Teacher != "" && choice.Teacher != found {
			err = errOtherTeacher
		}
		return found
	})
	return err
}

var errOtherTeacher = selection.Refusef("topic_id names no topic of the teacher in teacher_id: send topic_id alone")

// teachersOfTopics asks the database only for those of the topics that it has not seen.
func (s *Site) teachersOfTopics(topics []selection.TopicID, cohort string) (*topicTeachers, error) {
	known, err := s.topicTeachers.Get(AnyAge, engine.Timeout)
	if err == nil && known.cohort != cohort {
		known, err = s.topicTeachers.Get(Exact, engine.Timeout)
	}
	if err != nil {
		return nil, err
	}
	unseen := slices.DeleteFunc(topics, func(topic selection.TopicID) bool { return known.find(topic) != "" })
	if len(unseen) == 0 {
		return known, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), engine.Timeout)
	defer cancel()
	found, err := s.Store.TopicTeachers(ctx, unseen...)
	for topic, teacher := range found {
		known.added.Store(topic, teacher)
	}
	return known, err
}

// notSubmitted answers a command whose topics' teachers could not be found.
func (s *Site) notSubmitted(cmd *selection.Command, err error) (answer Answer) {
	if errors.Is(err, errOtherTeacher) {
		answer.Code, answer.Reason = selection.BadRequest, err
		return answer
	}
	s.complainOfTopics.Do(func() {
		s.Log.Error("could not read the topics; answering busy", "request_id", cmd.RequestID, "error", err.Error())
	})
	answer.Code = selection.Busy
	return answer
}
