package signon

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/duoselect/duoselect/selection/internal/cache"
)

// rediscoverAfter is how long the provider's endpoints are used before they are read again.
const rediscoverAfter = time.Hour

// Client is this service's registration with an OpenID provider.
type Client struct {
	Issuer, ID, Secret string
	Scopes             []string
}

type openID struct {
	Client
	http       *http.Client
	attributes Attributes
	discovery  *cache.Cache[discovered]
}

// discovered is what the provider says of itself.
type discovered struct {
	*oidc.Provider
	endpoint oauth2.Endpoint
	verifier *oidc.IDTokenVerifier
}

// NewOpenID returns an OpenID provider. It is first asked when someone signs on,
// so that a server starts, and takes codes, while the provider is down.
func NewOpenID(config Config, client Client) (*Provider, error) {
	if _, err := BaseURL("--oidc-issuer", client.Issuer); err != nil {
		return nil, err
	}
	if !slices.Contains(client.Scopes, oidc.ScopeOpenID) {
		client.Scopes = append([]string{oidc.ScopeOpenID}, client.Scopes...)
	}
	o := &openID{Client: client, http: config.client(), attributes: config.Attributes}
	o.discovery = cache.New(Timeout, o.discover)
	return config.provider(o)
}

func (o *openID) discover(ctx context.Context, _ *discovered) (*discovered, error) {
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, o.http), o.Issuer)
	if err != nil {
		return nil, err
	}
	d := &discovered{provider, provider.Endpoint(), provider.Verifier(&oidc.Config{ClientID: o.ID})}
	if login, err := url.Parse(d.endpoint.AuthURL); err != nil || !isSecure(login) {
		return nil, errPlainHTTP
	}
	var supported struct {
		Methods []string `json:"token_endpoint_auth_methods_supported"`
	}
	// Left to find the style by trying, oauth2 would send a code twice.
	d.endpoint.AuthStyle = oauth2.AuthStyleInHeader
	err = provider.Claims(&supported)
	if slices.Contains(supported.Methods, "client_secret_post") && !slices.Contains(supported.Methods, "client_secret_basic") {
		d.endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return d, err
}

func (o *openID) provider() (*discovered, error) {
	if d, _ := o.discovery.Last(); d != nil {
		o.discovery.Prefetch(rediscoverAfter)
		return d, nil
	}
	d, err := o.discovery.Get(rediscoverAfter, Timeout)
	if errors.Is(err, cache.ErrSlow) {
		err = context.DeadlineExceeded
	}
	if err != nil {
		return nil, failure(ErrUnavailable, "discover the provider at --oidc-issuer: %v", err)
	}
	return d, nil
}

func (o *openID) config(d *discovered, callback string) *oauth2.Config {
	return &oauth2.Config{ClientID: o.ID, ClientSecret: o.Secret, Endpoint: d.endpoint, RedirectURL: callback, Scopes: o.Scopes}
}

func (o *openID) loginURL(callback string, attempt Attempt, askAgain bool) (string, error) {
	d, err := o.provider()
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{oidc.Nonce(attempt.nonce()), oauth2.S256ChallengeOption(attempt.verifier())}
	if askAgain {
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	return o.config(d, callback).AuthCodeURL(attempt.state, options...), nil
}

func (o *openID) confirm(ctx context.Context, callback string, attempt Attempt, reply url.Values) (claims, error) {
	said := claims{ticket: reply.Get("code"), attributes: map[string][]string{}}
	switch {
	case reply.Has("iss") && reply.Get("iss") != o.Issuer:
		return said, failure(ErrNotAccepted, "the callback names another issuer")
	case reply.Has("error") || said.ticket == "":
		return said, failure(ErrNotAccepted, "the callback has no code, and the error %.40q", reply.Get("error"))
	}
	d, err := o.provider()
	if err != nil {
		return said, err
	}
	ctx = oidc.ClientContext(ctx, o.http)
	tokens, err := o.config(d, callback).Exchange(ctx, said.ticket, oauth2.VerifierOption(attempt.verifier()))
	if err != nil {
		return said, exchangeFailure(err)
	}
	id, err := o.verify(ctx, d, tokens, attempt)
	if err != nil {
		return said, failure(ErrNotAccepted, "the ID token is not valid: %v", err)
	}
	said.user = id.Subject
	if err := said.add(id); err != nil {
		return said, failure(ErrUnavailable, "read the ID token's claims: %v", err)
	}
	if o.attributes.missingFrom(said.attributes) && d.UserInfoEndpoint() != "" {
		err = said.addUserInfo(ctx, d, tokens)
	}
	return said, err
}

// exchangeFailure leaves out the provider's own words, which may quote the request and its secret.
func exchangeFailure(err error) error {
	refused, ok := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case !ok:
		return failure(ErrUnavailable, "exchange the code: %v", withoutURL(err))
	case refused.ErrorCode == "invalid_grant":
		return failure(ErrNotAccepted, "the provider refused the code")
	case refused.ErrorCode == "invalid_client":
		return failure(ErrUnavailable, "the provider refused --oidc-client-id or --oidc-client-secret")
	}
	return failure(ErrUnavailable, "the token endpoint answered HTTP %d, %.40q", refused.Response.StatusCode, refused.ErrorCode)
}

func (o *openID) verify(ctx context.Context, d *discovered, tokens *oauth2.Token, attempt Attempt) (*oidc.IDToken, error) {
	text, _ := tokens.Extra("id_token").(string)
	id, err := d.verifier.Verify(ctx, text) // the signature, issuer, audience and expiry
	if err != nil {
		return nil, err
	}
	var party struct {
		Authorized string `json:"azp"`
	}
	switch err := id.Claims(&party); {
	case err != nil:
		return nil, err
	case id.Nonce != attempt.nonce():
		return nil, errors.New("its nonce is another sign-on's")
	case party.Authorized != "" && party.Authorized != o.ID:
		return nil, errors.New("it was issued to another client")
	case id.Subject == "":
		return nil, errors.New("it has no subject")
	}
	return id, nil
}

func (c claims) addUserInfo(ctx context.Context, d *discovered, tokens *oauth2.Token) error {
	info, err := d.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	switch {
	case err != nil: // it quotes the reply, which may quote the token
		return failure(ErrUnavailable, "read userinfo: %s", strings.ReplaceAll(err.Error(), tokens.AccessToken, "…"))
	case info.Subject != c.user:
		return failure(ErrNotAccepted, "userinfo is about another subject than the ID token")
	}
	if err := c.add(info); err != nil {
		return failure(ErrUnavailable, "read userinfo's claims: %v", err)
	}
	return nil
}

// add takes the claims that c lacks from an ID token or from userinfo.
func (c claims) add(source interface{ Claims(into any) error }) error {
	var all map[string]json.RawMessage
	err := source.Claims(&all)
	for name, value := range all {
		if len(c.attributes[name]) == 0 {
			c.attributes[name] = claimValues(value)
		}
	}
	return err
}

// claimValues reads a string, a number with all its digits, or a list of those.
func claimValues(claim json.RawMessage) (values []string) {
	var list []json.RawMessage
	if json.Unmarshal(claim, &list) != nil {
		list = []json.RawMessage{claim}
	}
	for _, item := range list {
		var text string
		var number json.Number
		if json.Unmarshal(item, &text) == nil {
			values = append(values, text)
		} else if json.Unmarshal(item, &number) == nil {
			values = append(values, number.String())
		}
	}
	return values
}
