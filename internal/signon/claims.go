package signon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/shelflife/shelflife/internal/access"
)

// claims are what the provider states of a person. One of an unexpected type counts as absent.
type claims map[string]json.RawMessage

func (c claims) text(name string) (text string) {
	_ = json.Unmarshal(c[name], &text)
	return text
}

func (c claims) label() string { return cmp.Or(c.text("preferred_username"), c.text("email")) }

// values reads a claim that is a text or a list of them, and is nil if there is
// none. A name with dots, such as a URL, is tried whole before it is taken as a path.
func (c claims) values(path string) []string {
	if text := c.text(path); text != "" {
		return []string{text}
	}
	var list []string
	if json.Unmarshal(c[path], &list) == nil {
		return list
	}
	var inner claims
	if name, rest, ok := strings.Cut(path, "."); ok && json.Unmarshal(c[name], &inner) == nil {
		return inner.values(rest)
	}
	return nil
}

// roleOf returns the strongest role that any of the values gives.
func (c Config) roleOf(values []string) access.Role {
	for _, role := range slices.Backward(access.Roles()) {
		if slices.ContainsFunc(values, func(value string) bool { return value != "" && slices.Contains(c.Roles[role], value) }) {
			return role
		}
	}
	return ""
}

// addUserInfo fills in what the ID token leaves out, as many providers' do.
func (p *Provider) addUserInfo(ctx context.Context, found *oidc.Provider, tokens *oauth2.Token, stated claims) error {
	if found.UserInfoEndpoint() == "" || stated.values(p.config.RoleClaim) != nil && stated.label() != "" {
		return nil
	}
	info, err := found.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return fmt.Errorf("ask for the user's claims: %w", err)
	}
	if info.Subject != stated.text("sub") {
		return errors.New("the userinfo endpoint described another subject")
	}
	var more claims
	if err := info.Claims(&more); err != nil {
		return err
	}
	for name, value := range more {
		if _, has := stated[name]; !has {
			stated[name] = value
		}
	}
	return nil
}
