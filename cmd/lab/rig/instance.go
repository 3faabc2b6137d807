package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// ErrRefused says that an instance answered, and not with a success.
var ErrRefused = errors.New("refused")

// Instance is one running contender. All are driven through the same two
// routes, which are Shelflife's.
type Instance struct {
	*process
	// Addr is where customers connect.
	Addr string

	console, token string
	publishNow     bool
	client         *http.Client
}

// Batch is the body of an edit.
type Batch struct {
	Items      []Item `json:"items"`
	Confirm    bool   `json:"confirm"`
	PublishNow bool   `json:"publish_now"`
}

// Item is one product's new price.
type Item struct {
	ID    int64  `json:"id"`
	Price string `json:"price"`
}

// Reprice gives the products one price, in one edit.
func (in *Instance) Reprice(ctx context.Context, price string, ids ...int64) error {
	batch := Batch{Confirm: true, PublishNow: in.publishNow}
	for _, id := range ids {
		batch.Items = append(batch.Items, Item{id, price})
	}
	body, err := json.Marshal(batch)
	if err != nil {
		return err
	}
	return in.call(ctx, in.console, "/admin/v1/batches", body, nil)
}

// Price is what a customer is told.
func (in *Instance) Price(ctx context.Context, id int64) (string, error) {
	var product Item
	err := in.call(ctx, in.Addr, "/api/v1/products/"+strconv.FormatInt(id, 10), nil, &product)
	return product.Price, err
}

// List asks Shelflife for several products at once.
func (in *Instance) List(ctx context.Context, ids []int64) error {
	path := []byte("/api/v1/products?ids=")
	for _, id := range ids {
		path = append(strconv.AppendInt(path, id, 10), ',')
	}
	return in.call(ctx, in.Addr, string(path[:len(path)-1]), nil, nil)
}

// VisibleBy is the time that Shelflife states for a product's latest edit.
func (in *Instance) VisibleBy(ctx context.Context, id int64) (time.Time, error) {
	var state struct {
		VisibleBy time.Time `json:"visible_by"`
	}
	err := in.call(ctx, in.console, "/admin/v1/products/"+strconv.FormatInt(id, 10)+"/cache", nil, &state)
	return state.VisibleBy, err
}

// call posts body, or gets if there is none, and decodes into answer if given.
func (in *Instance) call(ctx context.Context, addr, path string, body []byte, answer any) error {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://"+addr+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+in.token)
	response, err := in.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if answer == nil && response.StatusCode < http.StatusMultipleChoices {
		_, err := io.Copy(io.Discard, response.Body)
		return err
	}
	text, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %s: %w: %s: %s", method, path, ErrRefused, response.Status, text)
	}
	return json.Unmarshal(text, answer)
}
