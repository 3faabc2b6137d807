package settings

import "github.com/shelflife/shelflife/internal/problem"

// PublishPolicy says when edits are published at once, instead of being left
// to expiry.
type PublishPolicy string

// The policies.
const (
	PublishOnRequest PublishPolicy = "on-request"
	PublishByDefault PublishPolicy = "default"
	PublishNever     PublishPolicy = "never"
)

// Allowed reports whether anyone may ask for publish now.
func (p PublishPolicy) Allowed() bool { return p != PublishNever }

// ByDefault reports whether an edit that says nothing is published at once.
func (p PublishPolicy) ByDefault() bool { return p == PublishByDefault }

// Decide says whether an edit is published at once, given what its author
// asked for, or nil if they said nothing.
func (p PublishPolicy) Decide(asked *bool) (bool, error) {
	switch {
	case asked == nil:
		return p.ByDefault(), nil
	case *asked && !p.Allowed():
		return false, problem.Forbidden("publish_now_forbidden", "Publish now is switched off in the settings.").On("publish_now")
	}
	return *asked, nil
}

func (p PublishPolicy) validate() error {
	switch p {
	case PublishOnRequest, PublishByDefault, PublishNever:
		return nil
	}
	return problem.Invalid(CodeInvalid, "Must be on-request, default or never.").On(FieldPublishPolicy)
}
