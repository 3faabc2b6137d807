package signon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// Findings are what can be learned of a provider with nobody signing in. It may
// leave a list out of its metadata.
type Findings struct {
	// RefusesClient means that it turned down the client's id or secret.
	RefusesClient bool `json:"-"`

	KeysURL     string   `json:"jwks_uri"`
	Scopes      []string `json:"scopes_supported"`
	PKCEMethods []string `json:"code_challenge_methods_supported"`
}

// Examine reads the provider's metadata, checks that it publishes a signing key, and tries the client's secret.
func Examine(ctx context.Context, config Config) (Findings, error) {
	var findings Findings
	client := newClient()
	ctx = oidc.ClientContext(ctx, client)
	found, err := oidc.NewProvider(ctx, config.Issuer)
	if err != nil {
		return findings, errors.New(config.describe(err))
	}
	if err := found.Claims(&findings); err != nil {
		return findings, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, findings.KeysURL, nil)
	if err != nil {
		return findings, err
	}
	response, err := client.Do(request)
	if err != nil {
		return findings, err
	}
	defer response.Body.Close()
	var set struct{ Keys []json.RawMessage }
	if json.NewDecoder(response.Body).Decode(&set) != nil || len(set.Keys) == 0 {
		return findings, fmt.Errorf("%s answered %s, with no signing key", findings.KeysURL, response.Status)
	}
	findings.RefusesClient, err = refusesClient(ctx, config.oauth(found))
	return findings, err
}

// refusesClient redeems a code that does not exist, with the secret in each
// place that a provider may want it. Most judge the client before the code.
func refusesClient(ctx context.Context, client *oauth2.Config) (refused bool, err error) {
	for _, client.Endpoint.AuthStyle = range []oauth2.AuthStyle{oauth2.AuthStyleInHeader, oauth2.AuthStyleInParams} {
		_, err := client.Exchange(ctx, "shelflife-doctor", oauth2.VerifierOption(oauth2.GenerateVerifier()))
		refusal, answered := errors.AsType[*oauth2.RetrieveError](err)
		switch {
		case !answered:
			return false, err
		case refusal.ErrorCode == "invalid_client" || refusal.ErrorCode == "unauthorized_client":
			refused = true
		case refusal.ErrorCode != "invalid_request":
			return false, nil
		}
	}
	return refused, nil
}
