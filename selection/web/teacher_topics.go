package web

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/query"
)

// topicWords gives templates the wording that the commands use.
type topicWords struct{}

func (topicWords) Standing(t api.ReviewedTopic) selection.Text { return query.TopicStanding(t) }

func (topicWords) Terms(d selection.TopicDraft) selection.Text { return query.DraftTerms(d) }

func (topicWords) Tone(t api.ReviewedTopic) string {
	switch {
	case t.Waits():
		return "wait"
	case t.Proposal != nil:
		return "bad"
	case t.Status == selection.TopicApproved:
		return "good"
	}
	return "plain"
}

// ownTopicsPage is a teacher's topics, and the form for a new one or for Editing.
type ownTopicsPage struct {
	topicWords
	Topics        []api.ReviewedTopic
	Editing       selection.TopicID
	Draft         selection.TopicDraft
	Majors, Types []admission
}

// admission is a major or a type that a topic may be kept for.
type admission struct {
	Name   string
	Ticked bool
}

// admissions also has those that are chosen but that no student has, so that saving does not drop them.
func admissions(known, chosen []string) (all []admission) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(known, chosen)))) {
		all = append(all, admission{name, slices.Contains(chosen, name)})
	}
	return all
}

func (v *visit) ownTopics() (err error) {
	p := ownTopicsPage{Draft: selection.TopicDraft{Capacity: 1}}
	if p.Topics, err = v.Query.ReviewedTopics(v.ctx, selection.TeacherID(v.reader.ID)); err != nil {
		return err
	}
	if i := slices.IndexFunc(p.Topics, func(t api.ReviewedTopic) bool { return string(t.ID) == v.query("edit") }); i >= 0 {
		if p.Editing, p.Draft = p.Topics[i].ID, p.Topics[i].TopicDraft; p.Topics[i].Proposal != nil {
			p.Draft = p.Topics[i].Proposal.TopicDraft
		}
	}
	majors, types, err := v.Query.StudentValues(v.ctx)
	if err != nil {
		return err
	}
	p.Majors, p.Types = admissions(majors, p.Draft.Majors), admissions(types, p.Draft.Types)
	return render(v, screen{"own topics", selection.Textf("My topics"), "topics.js"}, p)
}

func (v *visit) ownProfile() error {
	profile, _, err := v.Query.Profile(v.ctx, selection.TeacherID(v.reader.ID))
	if err != nil {
		return err
	}
	return render(v, screen{"own profile", selection.Textf("My profile"), "profile.js"}, profile)
}
