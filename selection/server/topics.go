package server

import (
	"context"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

func (h *Handler) proposals(ctx context.Context, _ *fasthttp.Args, caller selection.Actor) (own api.ReviewedTopics, err error) {
	own.Topics, err = h.Query.ReviewedTopics(ctx, selection.TeacherID(caller.ID))
	return own, err
}

func (h *Handler) propose(ctx context.Context, proposal api.Proposal, caller selection.Actor) (api.ReviewedTopic, error) {
	return h.ProposeTopic(ctx, selection.TeacherID(caller.ID), proposal)
}

func (h *Handler) withdrawTopic(ctx context.Context, request api.TopicWithdrawal, caller selection.Actor) (api.ReviewedTopics, error) {
	if err := h.WithdrawTopic(ctx, selection.TeacherID(caller.ID), request.Topic); err != nil {
		return api.ReviewedTopics{}, err
	}
	return h.proposals(ctx, nil, caller)
}

func (h *Handler) ranking(ctx context.Context, _ *fasthttp.Args, caller selection.Actor) (api.Ranking, error) {
	return h.Query.Ranking(ctx, selection.TeacherID(caller.ID))
}

func (h *Handler) saveRanking(ctx context.Context, edit api.RankingEdit, caller selection.Actor) (api.Ranking, error) {
	if edit.Students == nil {
		return api.Ranking{}, selection.Refusef("give student_ids, best first; an empty list clears the ranking")
	}
	if err := h.SaveRanking(ctx, selection.TeacherID(caller.ID), edit); err != nil {
		return api.Ranking{}, err
	}
	return h.ranking(ctx, nil, caller)
}
