package server_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

func TestNextTokenMakesEachDecisionOneRequest(t *testing.T) {
	t.Parallel()
	s := sqliteSite(t, storetest.Cohort{Teachers: 2, Students: 2, Capacity: 1})
	n, second := s.serve("--rate-limit=3/5m"), s.serve()
	signedIn := n.trySignIn(studentActor(0), s.codes[studentActor(0)])
	student := user{n, studentActor(0), decode[api.Session](t, signedIn).Session}
	seen := map[string]bool{"": true}
	after := func(r reply, action selection.Action, teacher int) intent {
		t.Helper()
		token := r.header.Get(api.HeaderNextToken)
		if seen[token] {
			t.Errorf("%d %s came with no new token", r.status, r.body)
		}
		seen[token] = true
		return intent{student, action, api.Decision{Teacher: storetest.Teacher(teacher)}, token}
	}

	first := after(signedIn, selection.Select, 0)
	granted := first.expect(selection.OK)
	refused := after(granted, selection.Select, 1).expect(selection.AlreadySelected)
	after(refused, selection.Withdraw, 0).on(second).expect(selection.OK)
	after(first.expect(selection.OK), selection.Select, 1).expect(selection.OK)
	s.expectSeats(1, 1)

	fromMe := after(student.get("me"), selection.Withdraw, 1)
	if r := expect(t, fromMe.once(), selection.RateLimited); r.header.Get(api.HeaderNextToken) != "" {
		t.Error("an answer that is not final offered another token")
	}
	borrowed := fromMe
	borrowed.user = n.student(1)
	borrowed.expect(selection.TokenInvalid)
	fromMe.on(second).expect(selection.OK)
}
