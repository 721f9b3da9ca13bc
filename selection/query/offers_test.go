package query_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

func TestTheNextReadingOfOffersHasEditsAndSeats(t *testing.T) {
	s := storetest.New(t, filepath.Join(t.TempDir(), "cohort.db"), storetest.Cohort{Teachers: 2, Students: 2, Capacity: 3, Topics: 3, TopicCapacity: 1})
	reader := query.New(s, time.Now)
	before, err := reader.Offers(t.Context(), nil)
	must.Succeed(t, err)
	edited, taken, free := storetest.Topic(1, 0), storetest.Topic(1, 1), storetest.Topic(1, 2)
	must.Succeed(t, s.Update(t.Context(), func(tx *store.Tx) error {
		topic, _, err := tx.Topic(edited.Topic)
		must.Succeed(t, err)
		topic.Title, topic.Majors = "图论（ＡＩ）", []string{"数学"}
		return tx.UpdateTopics([]selection.Topic{topic})
	}))
	storetest.Apply(t, s, storetest.ByTopic(selection.Select, storetest.Student(0), taken))
	after, err := reader.Offers(t.Context(), before)
	must.Succeed(t, err)

	for _, c := range []struct {
		offers *query.Offers
		search query.OfferSearch
		want   []selection.Choice
	}{
		{before, query.OfferSearch{Text: "图论"}, nil},
		{after, query.OfferSearch{Text: "导师1 图论(ai)"}, []selection.Choice{edited}},
		{after, query.OfferSearch{Text: "导师0 图论"}, nil},
		{before, query.OfferSearch{Text: "导师1", OnlyAvailable: true}, []selection.Choice{edited, taken, free}},
		{after, query.OfferSearch{Text: "导师1", OnlyAvailable: true}, []selection.Choice{free}},
		{after, query.OfferSearch{Teacher: free.Teacher, OnlyAvailable: true, Asker: query.Asker{Major: "数学"}}, []selection.Choice{edited, free}},
	} {
		c.search.Size = 10
		page := c.offers.Search(c.search)
		var found []selection.Choice
		for _, offer := range page.Offers {
			found = append(found, offer.Topic.Choice())
		}
		if !slices.Equal(found, c.want) || page.Found != len(c.want) || page.All != 6 {
			t.Errorf("%+v found %v (%d of %d), want %v", c.search, found, page.Found, page.All, c.want)
		}
	}
	if moved, still := after.Version(storetest.Student(0)), after.Version(storetest.Student(1)); moved != 2 || still != 0 {
		t.Errorf("the versions are %d and %d", moved, still)
	}
}
