package signon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/seal"
)

const (
	// AttemptLifetime is how long someone may take at the provider.
	AttemptLifetime = 15 * time.Minute
	// maxNextBytes keeps the state within what providers accept.
	maxNextBytes = 512
	// maxSubjectBytes is OpenID Connect's own limit.
	maxSubjectBytes = 255
)

var (
	errStale = problem.Unauthenticated("sign_on_stale",
		"That sign-in took too long, or was begun in another browser or at another address. Try again.")
	errDenied = problem.Forbidden("sign_on_denied", "The sign-in was cancelled, or your company did not allow it.")
	errFailed = problem.Unauthenticated("sign_on_failed",
		"Company sign-on could not confirm who you are. Try again. If that fails too, the server's log has the cause.")
	errDown = problem.Unavailable("sign_on_unavailable",
		"Company sign-on cannot be reached. Customers and prices are not affected. Try again shortly.")
)

// An attempt is one trip to the provider. It travels as the state parameter,
// encrypted with a secret that only the browser's cookie holds. So any instance
// can finish it, no other browser can, and each tab has its own.
type attempt struct {
	Verifier string    `json:"v"`
	Next     string    `json:"p"`
	Expires  time.Time `json:"e"`
}

// nonce is a hash of the verifier, so that someone who has seen it in an address
// cannot make an attempt of their own that fits the same ID token.
func (a attempt) nonce() string { return oauth2.S256ChallengeFromVerifier("nonce " + a.Verifier) }

// Begin returns the address to send a browser to. Finish gives next back.
func (p *Provider) Begin(ctx context.Context, browserSecret, next string) (string, error) {
	found, err := p.discover(ctx)
	if err != nil {
		return "", p.report(errDown, err)
	}
	a := attempt{Verifier: oauth2.GenerateVerifier(), Expires: time.Now().Add(AttemptLifetime)}
	if len(next) <= maxNextBytes {
		a.Next = next
	}
	encoded, err := json.Marshal(a)
	if err != nil {
		return "", err
	}
	state := seal.NewKey(browserSecret).Seal(string(encoded))
	return p.config.oauth(found).AuthCodeURL(state, oidc.Nonce(a.nonce()), oauth2.S256ChallengeOption(a.Verifier)), nil
}

// Finish reads the query with which the browser came back. It also returns next
// with an error, if that is known.
func (p *Provider) Finish(ctx context.Context, browserSecret string, query url.Values) (who access.Identity, next string, err error) {
	var a attempt
	opened, err := seal.NewKey(browserSecret).Open(query.Get("state"))
	// Anyone can encrypt with the empty secret of a browser that has no cookie.
	if browserSecret == "" || err != nil || json.Unmarshal([]byte(opened), &a) != nil || time.Now().After(a.Expires) {
		return who, a.Next, errStale
	}
	if refusal := query.Get("error"); refusal != "" {
		shown := errFailed
		if refusal == "access_denied" {
			shown = errDenied
		}
		return who, a.Next, p.report(shown, fmt.Errorf("the provider answered %s: %s", refusal, query.Get("error_description")))
	}

	ctx, cancel := context.WithTimeout(oidc.ClientContext(ctx, p.client), timeout)
	defer cancel()
	found, err := p.discover(ctx)
	if err != nil {
		return who, a.Next, p.report(errDown, err)
	}
	if who, err = p.redeem(ctx, found, a, query.Get("code")); err != nil {
		shown := errFailed
		if ctx.Err() != nil || isOutage(err) {
			shown = errDown
		}
		return who, a.Next, p.report(shown, err)
	}
	return who, a.Next, nil
}

// redeem exchanges the code for an ID token, and checks that it was made for this attempt.
func (p *Provider) redeem(ctx context.Context, found *oidc.Provider, a attempt, code string) (access.Identity, error) {
	tokens, err := p.config.oauth(found).Exchange(ctx, code, oauth2.VerifierOption(a.Verifier))
	if err != nil {
		return access.Identity{}, err
	}
	signed, _ := tokens.Extra("id_token").(string) // Verify refuses an empty one
	token, err := found.Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, signed)
	if err != nil {
		return access.Identity{}, err
	}
	var stated claims
	if err := token.Claims(&stated); err != nil {
		return access.Identity{}, err
	}
	switch party := stated.text("azp"); {
	case token.Nonce != a.nonce():
		return access.Identity{}, errors.New("the ID token has another sign-in's nonce")
	case token.Subject == "" || len(token.Subject) > maxSubjectBytes:
		return access.Identity{}, errors.New("the ID token's subject is empty or too long")
	case party != "" && party != p.config.ClientID:
		return access.Identity{}, fmt.Errorf("the ID token was issued to the client %q", party)
	}
	if err := p.addUserInfo(ctx, found, tokens, stated); err != nil {
		return access.Identity{}, err
	}
	values := stated.values(p.config.RoleClaim)
	who := access.Identity{Issuer: p.config.Issuer, Subject: token.Subject, Label: stated.label(), Role: p.config.roleOf(values)}
	if who.Role == "" {
		p.log.Info("company sign-on gave someone no role", "name", who.Label, "subject", who.Subject, "claim", p.config.RoleClaim, "values", values)
	}
	return who, nil
}

func isOutage(err error) bool {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return refusal.Response.StatusCode >= http.StatusInternalServerError
	}
	_, unanswered := errors.AsType[*url.Error](err)
	return unanswered
}

// report logs the cause, which is not for a visitor's eyes, and returns what is.
func (p *Provider) report(shown *problem.Error, cause error) error {
	p.log.Warn("company sign-on failed", "error", p.config.describe(cause))
	return shown
}
