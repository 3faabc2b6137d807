package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	maxAnswerBytes = 4 << 10
	maxRetryAfter  = time.Hour
)

func postJSON[Body any](ctx context.Context, address string, body Body) (answer []byte, err error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	return post(ctx, address, encoded, nil)
}

// post returns the start of the answer, and an error unless its status is 2xx.
func post(ctx context.Context, address string, body []byte, header http.Header) (answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, withoutURL(err)
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	request.Header.Set("User-Agent", "Shelflife")

	// Following a redirect would turn the POST into a GET that seems to succeed.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()

	answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if response.StatusCode/100 != 2 {
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32)
		return answer, &Error{
			Reason:     fmt.Sprintf("HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode)),
			Cause:      causeOfStatus(response.StatusCode),
			RetryAfter: min(time.Duration(seconds)*time.Second, maxRetryAfter),
		}
	}
	return answer, err
}

func withoutURL(err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		return quoting.Err
	}
	return err
}

// sign returns the HMAC-SHA256 of message in base64, as every signer here wants it.
func sign(key []byte, message string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
