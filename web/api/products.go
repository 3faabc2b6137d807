package api

import (
	"crypto/sha256"
	"encoding/base64"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web"
)

const maxIDs = 100

// products serves GET /api/v1/products?ids=.
func (h handlers) products(c echo.Context) error {
	ids, err := parseIDs(strings.Join(c.QueryParams()["ids"], ","))
	if err != nil {
		return err
	}
	partial, err := parsePartial(c.QueryParam("partial"))
	if err != nil {
		return err
	}
	fresh := h.startFreshness()
	answers, errs, err := h.read(c.Request().Context(), ids, partial)
	if err != nil {
		return failed(c, err)
	}

	// One instant for all, so that no sale has begun for only some of them.
	now := h.now()
	body := list{partial: partial}
	farthest, stale := cachesvc.TierLocal, false
	for i, answer := range answers {
		if errs != nil && errs[i] != nil {
			body.unavailable, farthest = append(body.unavailable, strconv.FormatInt(ids[i], 10)), cachesvc.TierDatabase
			fresh.forbidStoring()
			continue
		}
		farthest, stale = max(farthest, answer.Tier), stale || answer.Stale
		fresh.limitBy(answer, now)
		if answer.Found {
			body.items = append(body.items, answer.Value.At(now))
		} else {
			body.missing = append(body.missing, strconv.FormatInt(ids[i], 10))
		}
	}
	setCacheStatus(c, farthest, time.Time{})
	if stale {
		markStale(c, &fresh)
	}
	if wanted := writeHeader(c, body.etag(), body.length(), &fresh); wanted {
		body.writeTo(c.Response())
	}
	return nil
}

func parseIDs(text string) ([]int64, error) {
	if text == "" {
		return nil, problem.Malformed("ids_required", "Name the products, as in ?ids=1,2,3.").On("ids")
	}
	if strings.Count(text, ",") >= maxIDs {
		return nil, problem.Malformed("too_many_ids", "One request takes at most %s ids.", strconv.Itoa(maxIDs)).On("ids")
	}
	var ids []int64
	for field := range strings.SplitSeq(text, ",") {
		id, err := web.ParseID(strings.TrimSpace(field))
		if err != nil {
			return nil, problem.Malformed("id_invalid", "Item %s is not a positive integer, such as 123.", strconv.Itoa(len(ids)+1)).On("ids")
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// A list is written straight from its pages: a hundred may come to megabytes.
type list struct {
	items   []*detail.Page
	missing []string
	// Only a partial list names the ids that could not be read.
	partial     bool
	unavailable []string
}

const listOpening = `{"items":[`

func (l list) closing() string {
	closing := `],"missing":[` + strings.Join(l.missing, ",")
	if l.partial {
		closing += `],"unavailable":[` + strings.Join(l.unavailable, ",")
	}
	return closing + `]}`
}

func (l list) length() int {
	length := len(listOpening) + max(len(l.items)-1, 0) + len(l.closing())
	for _, page := range l.items {
		length += page.Len()
	}
	return length
}

// etag hashes the body by way of the items' own hashes.
func (l list) etag() string {
	var parts []byte
	for _, page := range l.items {
		parts = append(parts, page.ETag...)
	}
	sum := sha256.Sum256(append(parts, l.closing()...))
	return `"` + base64.RawURLEncoding.EncodeToString(sum[:15]) + `"`
}

// writeTo ignores errors, which mean that the customer has gone.
func (l list) writeTo(w io.Writer) {
	_, _ = io.WriteString(w, listOpening)
	for i, page := range l.items {
		if i > 0 {
			_, _ = io.WriteString(w, ",")
		}
		_, _ = page.WriteTo(w)
	}
	_, _ = io.WriteString(w, l.closing())
}
