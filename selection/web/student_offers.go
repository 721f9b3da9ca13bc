package web

import (
	"fmt"
	"slices"
	"time"

	"github.com/goccy/go-json"
	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/server"
)

const (
	offersPerPage = 48
	// mostPolled is room for a page of cards, a list of backups and a seat.
	mostPolled = 2 * offersPerPage
	// summaryLength is how much of a description a card has.
	summaryLength = 120
)

// offerList is one page of cards. A student may ask as any major or type, since what is open to each is no secret.
type offerList struct {
	Age         int64       `json:"age"` // of the seats, in milliseconds
	ByTopic     bool        `json:"byTopic"`
	Cards       []offerCard `json:"cards"`
	Found       int         `json:"found"`
	All         int         `json:"all"`
	Size        int         `json:"size"`
	Departments []string    `json:"departments,omitempty"`
}

type offerCard struct {
	scriptChoice
	TeacherName string           `json:"teacherName"`
	Department  string           `json:"department,omitempty"`
	Title       string           `json:"title,omitempty"`
	Summary     string           `json:"summary,omitempty"`
	OpenTo      []string         `json:"openTo,omitempty"`
	Seats       query.OfferSeats `json:"seats"`
}

// ageOf rounds up, so that a page never takes seats for newer than they are.
func ageOf(offers *query.Offers) int64 { return time.Since(offers.ReadAt).Milliseconds() + 1 }

func (v *visit) offers() error {
	offers, err := v.Offers(v.LastView())
	if err != nil {
		return err
	}
	page := offers.Search(query.OfferSearch{
		Asker: query.Asker{Major: v.query("major"), Type: v.query("type")},
		Text:  fmt.Sprintf("%.200s", v.query("q")), Department: v.query("department"), Teacher: selection.TeacherID(v.query("teacher")),
		OnlyAvailable: v.ticked("available"), Skip: (v.pageNumber() - 1) * offersPerPage, Size: offersPerPage,
	})
	list := offerList{Age: ageOf(offers), ByTopic: offers.ByTopic, Cards: []offerCard{}, Found: page.Found, All: page.All, Size: offersPerPage, Departments: page.Departments}
	for _, offer := range page.Offers {
		list.Cards = append(list.Cards, v.cardOf(offer))
	}
	return sendJSON(v, &list)
}

func (v *visit) cardOf(offer query.Offer) offerCard {
	teacher := offer.Teacher
	named := query.NamedChoice{Teacher: *teacher}
	card := offerCard{TeacherName: teacher.Name, Department: teacher.Department, Summary: teacher.Areas, OpenTo: teacher.Majors, Seats: offer.Seats}
	if topic := offer.Topic; topic != nil {
		named.Topic = query.TopicName{ID: topic.ID, Title: topic.Title}
		card.Title, card.Summary = topic.Title, topic.Description
		if len(topic.Majors) > 0 {
			card.OpenTo = topic.Majors
		}
		card.OpenTo = slices.Concat(card.OpenTo, topic.Types)
	}
	if short := fmt.Sprintf("%.*s", summaryLength, card.Summary); short != card.Summary {
		card.Summary = short + "…"
	}
	card.scriptChoice = v.scriptChoice(named)
	return card
}

// seatsPoll names the offers that a page shows. They are too many for an address, so it is posted.
type seatsPoll struct {
	query.Asker
	IDs []string `json:"ids"`
}

// polledSeats has their seats, in that order. A new stamp or a higher version means that the standing has changed.
type polledSeats struct {
	Age     int64              `json:"age"`
	Stamp   string             `json:"stamp"`
	Version int64              `json:"version"`
	Seats   []query.OfferSeats `json:"seats"`
}

// pollSeats is asked by every open page every few seconds, and reads no database.
func (v *visit) pollSeats() error {
	caller, code := v.server.Poller(v.request)
	poll := seatsPoll{IDs: make([]string, 0, offersPerPage)}
	switch {
	case code != selection.OK:
	case caller.Role != selection.RoleStudent:
		code = selection.Forbidden
	case json.Unmarshal(v.request.PostBody(), &poll) != nil || len(poll.IDs) > mostPolled:
		code = selection.BadRequest
	}
	if code != selection.OK {
		v.refuse(server.Status(code), code.Message())
		return nil
	}
	v.reader = caller
	offers, err := v.Offers(v.LastView())
	if err != nil {
		return err
	}
	answer := polledSeats{Age: ageOf(offers), Stamp: stampOf(offers.Cohort), Version: offers.Version(selection.StudentID(caller.ID)), Seats: make([]query.OfferSeats, len(poll.IDs))}
	for i, id := range poll.IDs {
		answer.Seats[i] = offers.Seats(id, poll.Asker)
	}
	return sendJSON(v, &answer)
}

// sendJSON answers a student's script, and gives it a token for the next click.
func sendJSON[Document offerList | polledSeats](v *visit, document *Document) error {
	const worthCompressing = 4 << 10
	body, err := json.Marshal(document)
	if err != nil {
		return err
	}
	v.server.SendToken(v.request, v.reader)
	v.request.SetContentType("application/json")
	if len(body) > worthCompressing && v.request.Request.Header.HasAcceptEncoding("gzip") {
		v.request.Response.Header.SetContentEncoding("gzip")
		body = fasthttp.AppendGzipBytesLevel(nil, body, fasthttp.CompressBestSpeed)
	}
	v.request.Response.SetBodyRaw(body)
	return nil
}

func (v *visit) offerDetails() error {
	var details query.OfferDetails
	choice := selection.Choice{Teacher: selection.TeacherID(v.query("teacher")), Topic: selection.TopicID(v.query("topic"))}
	if !v.wantsPart() {
		v.redirect("/student")
		return nil
	}
	if selection.ValidID(choice.Teacher) && (choice.Topic == "" || selection.ValidID(choice.Topic)) {
		var err error
		if details, err = v.Query.OfferDetails(v.ctx, choice); err != nil {
			return err
		}
	}
	return render(v, screen{name: "offer"}, details)
}
