package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// textsMaxAge is how long an edit that changes no roster may take to reach students.
const textsMaxAge = 30 * time.Second

// offerTexts is the part of the offers that is long and seldom changes.
type offerTexts struct {
	readAt      time.Time
	roster      selection.Roster
	byTopic     bool
	topics      int // approved, whether or not their teachers were removed
	offers      []offerText
	position    map[string]int // by the ID that a student names
	departments []string
}

type offerText struct {
	teacher selection.TeacherID
	topic   *selection.Topic // nil in a round by teacher; its seats are out of date
	words   string
}

// stillDescribe reports whether the texts are recent, and of the very teachers and topics that o has.
func (t *offerTexts) stillDescribe(o *Offers) bool {
	if o.ReadAt.Sub(t.readAt) > textsMaxAge || t.roster != o.Cohort.Roster() || t.byTopic != o.ByTopic || t.topics != len(o.topicLimits) {
		return false
	}
	return !slices.ContainsFunc(t.offers, func(offer offerText) bool {
		return o.teachers[offer.teacher] == nil || (offer.topic != nil && o.topicLimits[offer.topic.ID].Topic == "")
	})
}

func readOfferTexts(snap *store.Snapshot, o *Offers, teachers []selection.Teacher) (*offerTexts, error) {
	t := &offerTexts{readAt: o.ReadAt, roster: o.Cohort.Roster(), byTopic: o.ByTopic, topics: len(o.topicLimits), position: map[string]int{}}
	departments := map[string]bool{}
	add := func(teacher *selection.Teacher, topic *selection.Topic, id string, texts ...string) {
		t.position[id] = len(t.offers)
		texts = append(texts, string(teacher.ID), teacher.Name, teacher.Department)
		t.offers = append(t.offers, offerText{teacher.ID, topic, Searchable(strings.Join(texts, " "))})
		departments[teacher.Department] = true
	}
	if o.ByTopic {
		topics, err := snap.Topics()
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(topics, func(a, b selection.Topic) int { return cmp.Compare(a.Teacher, b.Teacher) })
		for i, topic := range topics {
			if teacher := o.teachers[topic.Teacher]; teacher != nil && topic.Status == selection.TopicApproved {
				add(teacher, &topics[i], string(topic.ID), string(topic.ID), topic.Title, topic.Description)
			}
		}
	} else {
		for i, teacher := range teachers {
			add(&teachers[i], nil, string(teacher.ID), teacher.Areas)
		}
	}
	delete(departments, "")
	t.departments = slices.Collect(maps.Keys(departments))
	collate.New(language.Chinese).SortStrings(t.departments)
	return t, nil
}

// Searchable makes full-width and capital letters the same as the others. It drops
// invisible marks, and the space that pads a name of two characters, as in 王 芳.
func Searchable(text string) string {
	words := strings.Fields(text)
	var all strings.Builder
	for i, word := range words {
		if i > 0 && (!isOneHan(word) || !isOneHan(words[i-1])) {
			all.WriteByte(' ')
		}
		all.WriteString(selection.IDKey(word))
	}
	return strings.ToLower(norm.NFKC.String(all.String()))
}

func isOneHan(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && unicode.Is(unicode.Han, r)
}

// HasEvery reports whether each word is in the text. Both must be Searchable.
func HasEvery(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// OfferSearch asks for a page of the offers that fit it.
type OfferSearch struct {
	Asker
	Text, Department string
	Teacher          selection.TeacherID // whose topics alone are wanted, if any
	OnlyAvailable    bool
	Skip, Size       int
}

// Offer is a teacher or one of their topics. Only Seats has counts that may be shown.
type Offer struct {
	Teacher *selection.Teacher
	Topic   *selection.Topic
	Seats   OfferSeats
}

// OfferPage answers an OfferSearch.
type OfferPage struct {
	Offers      []Offer
	Found, All  int
	Departments []string
}

// Search reads no database.
func (o *Offers) Search(s OfferSearch) OfferPage {
	page := OfferPage{All: len(o.texts.offers), Departments: o.texts.departments}
	words := strings.Fields(Searchable(s.Text))
	for i := range o.texts.offers {
		offer := &o.texts.offers[i]
		if !HasEvery(offer.words, words) || (s.Teacher != "" && offer.teacher != s.Teacher) ||
			(s.Department != "" && o.teachers[offer.teacher].Department != s.Department) ||
			(s.OnlyAvailable && !o.seatsOf(offer, s.Asker).Available()) {
			continue
		}
		if page.Found >= s.Skip && len(page.Offers) < s.Size {
			page.Offers = append(page.Offers, Offer{o.teachers[offer.teacher], offer.topic, o.seatsOf(offer, s.Asker)})
		}
		page.Found++
	}
	return page
}
