package signon

import (
	"context"
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/html/charset"
)

// DefaultValidatePath is CAS 2.0's, on which most servers give attributes too.
const DefaultValidatePath = "/serviceValidate"

// maxTicketBytes allows for servers that encrypt their tickets; the protocol asks for 256.
const maxTicketBytes = 2048

type cas struct {
	client         *http.Client
	base, validate string
}

// NewCAS returns the CAS server at base, which validates tickets at validatePath below it.
func NewCAS(config Config, base, validatePath string) (*Provider, error) {
	base, err := BaseURL("--cas", base)
	if err != nil {
		return nil, err
	}
	// The sign-in page's address is the one that people have at hand.
	base = strings.TrimSuffix(base, "/login")
	return config.provider(&cas{config.client(), base, base + "/" + strings.TrimPrefix(validatePath, "/")})
}

// service must be the same text at login and at validation. CAS has no state of its own, so it rides here.
func service(callback string, attempt Attempt) string {
	return callback + "?" + url.Values{"state": {attempt.state}}.Encode()
}

func (c *cas) loginURL(callback string, attempt Attempt, askAgain bool) (string, error) {
	query := url.Values{"service": {service(callback, attempt)}}
	if askAgain {
		query.Set("renew", "true")
	}
	return c.base + "/login?" + query.Encode(), nil
}

// confirm asks once, since a ticket is spent by its first validation.
func (c *cas) confirm(ctx context.Context, callback string, attempt Attempt, reply url.Values) (claims, error) {
	ticket := reply.Get("ticket")
	if ticket == "" || len(ticket) > maxTicketBytes {
		return claims{}, failure(ErrNotAccepted, "the callback's ticket has %d bytes", len(ticket))
	}
	query := url.Values{"service": {service(callback, attempt)}, "ticket": {ticket}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.validate+"?"+query.Encode(), nil)
	if err != nil {
		return claims{}, failure(ErrUnavailable, "ask %s: %v", c.validate, withoutURL(err))
	}
	response, err := c.client.Do(request)
	if err != nil {
		return claims{}, failure(ErrUnavailable, "ask %s: %v", c.validate, withoutURL(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return claims{}, failure(ErrUnavailable, "read up to %d bytes from %s: %v", maxReplyBytes, c.validate, err)
	case response.StatusCode != http.StatusOK:
		return claims{}, failure(ErrUnavailable, "%s answered HTTP %d; check --cas and --cas-validate-path", c.validate, response.StatusCode)
	}
	said, err := parseValidation(string(body))
	said.ticket = ticket
	return said, err
}

// validation is CAS's reply, which has status 200 even if it refuses.
type validation struct {
	XMLName  xml.Name `xml:"http://www.yale.edu/tp/cas serviceResponse"`
	Failures []struct {
		Code string `xml:"code,attr"`
	} `xml:"http://www.yale.edu/tp/cas authenticationFailure"`
	Successes []struct {
		Users      []string `xml:"http://www.yale.edu/tp/cas user"`
		Attributes struct {
			All []casAttribute `xml:",any"`
		} `xml:"http://www.yale.edu/tp/cas attributes"`
		// Some servers put attributes beside the user.
		Others []casAttribute `xml:",any"`
	} `xml:"http://www.yale.edu/tp/cas authenticationSuccess"`
}

// casAttribute is <cas:NAME>VALUE</cas:NAME>, or <cas:attribute name="NAME" value="VALUE"/>.
type casAttribute struct {
	XMLName xml.Name
	Text    string `xml:",chardata"`
	Name    string `xml:"name,attr"`
	Value   string `xml:"value,attr"`
}

func parseValidation(body string) (claims, error) {
	var v validation
	switch err := decodeXML(body, &v); {
	case err != nil:
		return claims{}, failure(ErrUnavailable, "the reply is not CAS 2.0 or 3.0; check --cas and --cas-validate-path")
	case len(v.Failures) > 0: // its text quotes the ticket, so only the code is kept
		return claims{}, failure(ErrNotAccepted, "CAS refused the ticket with %.40q", v.Failures[0].Code)
	case len(v.Successes) != 1 || len(v.Successes[0].Users) != 1 || strings.TrimSpace(v.Successes[0].Users[0]) == "":
		return claims{}, failure(ErrUnavailable, "CAS's reply does not name exactly one user")
	}
	success := v.Successes[0]
	said := claims{user: success.Users[0], attributes: map[string][]string{}}
	for _, attribute := range append(success.Attributes.All, success.Others...) {
		name, value := attribute.XMLName.Local, attribute.Text
		if name == "attribute" {
			name, value = attribute.Name, attribute.Value
		}
		if name != "" {
			said.attributes[name] = append(said.attributes[name], value)
		}
	}
	return said, nil
}

// LoggedOutTicket reads a CAS single logout, and returns the ticket whose session is to end.
func LoggedOutTicket(logoutRequest string) (ticket string, ok bool) {
	var request struct {
		XMLName xml.Name `xml:"urn:oasis:names:tc:SAML:2.0:protocol LogoutRequest"`
		Ticket  string   `xml:"urn:oasis:names:tc:SAML:2.0:protocol SessionIndex"`
	}
	err := decodeXML(logoutRequest, &request)
	ticket = strings.TrimSpace(request.Ticket)
	return ticket, err == nil && ticket != ""
}

func decodeXML[Document any](text string, document *Document) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = charset.NewReaderLabel
	return decoder.Decode(document)
}
