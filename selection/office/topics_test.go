package office_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

func TestATopicIsFoundByItsIDInAnotherCase(t *testing.T) {
	s := storetest.New(t, filepath.Join(t.TempDir(), "cohort.db"), storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1, Topics: 2, TopicCapacity: 1})
	id := storetest.Topic(0, 1).Topic
	must.Succeed(t, s.Update(t.Context(), func(tx *store.Tx) error {
		return tx.SaveProposal(selection.Proposal{Topic: id, TopicDraft: selection.TopicDraft{Title: "Graphs", Capacity: 1}})
	}))
	typed := []selection.TopicID{selection.TopicID(strings.ToLower(string(id)))}
	for _, step := range []office.Step{office.DeclineTopics{Topics: typed}, office.ApproveTopics{Topics: typed}, office.WithdrawTopic{Topic: typed[0], Reason: "r"}} {
		plan, err := office.New(s, time.Now).Do(t.Context(), step, "")
		if must.Succeed(t, err); !strings.Contains(plan.Done.In(selection.English), string(id)) {
			t.Errorf("%T: %s", step, plan.Done)
		}
	}
}

func TestWithdrawingATopicThatWasNeverApprovedIsOnRecord(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cohort.db")
	s := storetest.New(t, path, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1})
	must.Succeed(t, s.Update(t.Context(), func(tx *store.Tx) error {
		return tx.AddTopics([]selection.Topic{{ID: "P1", Teacher: storetest.Teacher(0), Status: selection.TopicProposed, Capacity: 1}})
	}))
	_, err := office.New(s, time.Now).Do(t.Context(), office.WithdrawTopic{Topic: "P1", Reason: "a duplicate"}, "")
	must.Succeed(t, err)
	var status selection.TopicStatus
	var reason string
	const query = "SELECT status, reason FROM topic JOIN journal ON topic_id = topic.id AND action = 'withdraw-topic'"
	if must.Succeed(t, storetest.SQL(t, path).QueryRowContext(t.Context(), query).Scan(&status, &reason)); status != selection.TopicWithdrawn || reason != "a duplicate" {
		t.Errorf("the topic is %s, for the reason %q", status, reason)
	}
}
