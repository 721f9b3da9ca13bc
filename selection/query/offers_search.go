package query

import (
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// topicText is a topic whose seats are out of date, ready to be searched.
type topicText struct {
	selection.Topic
	words string
	// openTo is equal for topics that are open to the same students.
	openTo [2]string
}

func newTopicText(t selection.Topic) *topicText {
	return &topicText{t, Searchable(string(t.ID) + " " + t.Title + " " + t.Description), [2]string{strings.Join(t.Majors, "\n"), strings.Join(t.Types, "\n")}}
}

// OfferSearch asks for a page of the offers that fit it.
type OfferSearch struct {
	Asker
	Text, Department string
	Teacher          selection.TeacherID // whose topics alone are wanted, if any
	OnlyAvailable    bool
	Skip, Size       int
}

// OfferPage answers an OfferSearch.
type OfferPage struct {
	Offers      []Offer
	Found, All  int
	Departments []string
}

// Search reads no database. It judges each teacher once for all their topics.
func (o *Offers) Search(s OfferSearch) OfferPage {
	page := OfferPage{Departments: o.departments}
	words, fits := strings.Fields(Searchable(s.Text)), o.topicFilter(s)
	var unmet []string
	for _, teacher := range o.teachers {
		topics := []int{noTopic}
		if o.ByTopic {
			topics = o.topics.byTeacher[teacher.ID]
		}
		page.All += len(topics)
		if s.Teacher != "" && teacher.ID != s.Teacher || s.Department != "" && teacher.Department != s.Department ||
			s.OnlyAvailable && !o.offer(teacher.Teacher, noTopic, s.Asker).Seats.Available() {
			continue
		}
		unmet = slices.DeleteFunc(append(unmet[:0], words...), func(word string) bool { return strings.Contains(teacher.words, word) })
		for _, topic := range topics {
			if !fits(teacher.Teacher, topic, unmet) {
				continue
			}
			if page.Found >= s.Skip && len(page.Offers) < s.Size {
				page.Offers = append(page.Offers, o.offer(teacher.Teacher, topic, s.Asker))
			}
			page.Found++
		}
	}
	return page
}

// topicFilter returns the test of a topic whose teacher fits the search, but for some words.
func (o *Offers) topicFilter(s OfferSearch) func(teacher *selection.Teacher, topic int, words []string) bool {
	eligible := map[[2]string]bool{} // comparing spellings is slow, and few topics differ in whom they take
	return func(teacher *selection.Teacher, topic int, words []string) bool {
		if topic == noTopic {
			return len(words) == 0
		}
		text := o.topics.texts[topic]
		if !HasEvery(text.words, words) {
			return false
		}
		if !s.OnlyAvailable {
			return true
		}
		admitted, known := eligible[text.openTo]
		if !known {
			admitted = s.ineligible(teacher, &text.Topic) == ""
			eligible[text.openTo] = admitted
		}
		return admitted && o.Cohort.Round.RemainShown(o.counts[topic].Limit) > 0
	}
}
