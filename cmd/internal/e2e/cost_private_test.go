package e2e

import (
	"archive/zip"
	"html"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog/link"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

// Every cost in this test starts with secretCost, and the rule asks for secretMargin.
const secretCost, secretMargin = "86421357", "61.7531"

// tellsOfCost finds those numbers, and the words that go with a margin or its guard.
var tellsOfCost = regexp.MustCompile(`86,?421,?357|61\.7531|Margin|Under cost|under the cost|than (its|their) cost|"cost":"\d`)

// The test walks every GET route, so it covers a new page without being told of it.
// A new place to store or word a cost needs a step in spreadCosts.
func TestCostsStayPrivate(t *testing.T) {
	t.Parallel()
	table, site := tableWithCosts(t), quickly(apptest.Production(t))
	webhook := notifytest.StartHTTP(t, notify.Webhook)
	channel := channelForm(webhook.Target)
	for _, event := range incident.EventTypes() {
		channel.Set(string(event), "on")
	}
	// The link raises an incident at once, so the channel must be there before it.
	unlinked := site.Start("--local-lag", "100ms")
	unlinked.Staff(access.Admin).PostForm("/channels", channel).Want(http.StatusSeeOther)
	unlinked.Stop()
	shop := site.Start("--link", table.LinkFile, "--local-lag", "100ms")
	awaitLink(t, shop, "the first comparison", hasCompared)
	editor, erp := shop.Staff(access.Editor), shop.Machine(access.Editor)
	spreadCosts(bench{shop, t, editor}, erp)
	spreadCostsByLink(t, shop, erp, table)

	// What an editor finds shows that the search can find it.
	for path, text := range map[string]string{
		"/products": "Margin", "/products/1": secretCost, "/products/1/history": secretCost,
		"/link?tab=outside": secretCost, "/link?tab=held": secretCost, "/link?tab=unwritten": secretCost, "/link?tab=refused": secretCost,
		"/exports/products?format=xlsx": secretCost, "/audit": "Wrote over",
	} {
		if !strings.Contains(contentOf(t, editor.Get(path)), text) {
			t.Errorf("an editor does not find %q at %s", text, path)
		}
	}
	erp.Get("/admin/v1/products").Want(http.StatusOK, `"cost":"`+secretCost)

	found := openEverything(t, shop, len(apptest.Decode[struct{ Items []struct{} }](erp.Get("/admin/v1/batches")).Items)+5)
	found["customers"] = shop.Customer.Get("/api/v1/products?ids=1,2,3,4,5").Want(http.StatusOK, "G-5").Body
	found["a customer"] = shop.Customer.Get(productPath(1)).Want(http.StatusOK, "G-1").Body
	found["metrics"] = erp.Get("/metrics").Want(http.StatusOK).Body
	found["an editor's feed"] = erp.Get("/admin/v1/changes").Want(http.StatusOK, "G-1").Body
	keys, err := site.Redis.Client.Keys(t.Context(), "*").Result()
	testserver.Must(t, err)
	for _, key := range keys {
		found["Redis "+key] = site.Redis.Client.Get(t.Context(), key).Val()
	}
	if !strings.Contains(found["Redis "+entryKey(1)], "G-1") {
		t.Errorf("product 1 cannot be read in Redis, which has %q", keys)
	}
	testserver.Eventually(t, "an event and an alert", func() bool {
		for i, message := range webhook.Messages() {
			found["message "+strconv.Itoa(i)] = message.Raw
		}
		sent := func(part string) bool {
			return slices.ContainsFunc(webhook.Messages(), func(m notifytest.Message) bool { return strings.Contains(m.Raw, part) })
		}
		return sent(string(incident.SaleStarted)) && sent(string(incident.BatchAwaitingApproval)) && sent("/incidents/")
	})
	for _, place := range slices.Sorted(maps.Keys(found)) {
		if at := tellsOfCost.FindStringIndex(found[place]); at != nil {
			t.Errorf("%s has …%s…", place, found[place][max(at[0]-80, 0):min(at[1]+40, len(found[place]))])
		}
	}

	order := func(query string) []string {
		return regexp.MustCompile(`G-\d`).FindAllString(found["/products"+query], -1)
	}
	for _, query := range []string{"?sort=cost", "?sort=margin", "?cost=" + secretCost + ".01"} {
		if got := order(query); got == nil || !slices.Equal(got, order("")) {
			t.Errorf("%s gives a viewer %v", query, got)
		}
	}
}

// tableWithCosts has five good rows, one that is priced under cost, and one whose cost is no number.
func tableWithCosts(t *testing.T) *apptest.ShopTable {
	table := apptest.NewShopTable(t, testserver.MariaDBURL(t), 7)
	table.Exec("ALTER TABLE goods MODIFY price_fen BIGINT, ADD cost VARCHAR(30) UNIQUE")
	table.Exec("UPDATE goods SET price_fen = IF(id = 6, 100, 15000000000), cost = CONCAT(?, '.0', id, IF(id = 7, 'x', ''))", secretCost)
	file, err := os.ReadFile(table.LinkFile)
	testserver.Must(t, err)
	withCost := strings.NewReplacer("AS name,", "AS name, cost,", ":price_minor", ":price_minor, cost = :cost", `["price"]`, `["price", "cost"]`)
	testserver.Must(t, os.WriteFile(table.LinkFile, []byte(withCost.Replace(string(file))), 0o600))
	return table
}

// spreadCosts gets costs into history, drafts, guards, conflicts, a sale, a note, a file and requests for approval.
func spreadCosts(w bench, erp *apptest.Client) {
	submit := func(body string) {
		erp.PostJSON("/admin/v1/batches", strings.ReplaceAll(body, "COST", secretCost)).Want(http.StatusCreated)
	}
	file := uploadFile(w.t, w.editor, "costs.csv", strings.ReplaceAll("SKU,Price\nG-1,COST.11\nG-2,COST.12\nG-3,COST.1.3\nG-9,COST.19\n", "COST", secretCost))
	choices, _, _ := strings.Cut(file.Want(http.StatusSeeOther).Header.Get("Location"), "?")
	draft := w.post(choices, "purpose=costs")
	submit(`{"items": [{"id": 1, "cost": "COST.21"}]}`)
	w.editor.Get(draft).Want(http.StatusOK, "changed this to “"+secretCost+".21”")
	w.editor.Get("/exports"+draft+"/problems").Want(http.StatusOK, secretCost+".19")

	w.apply(w.post("/products/rule", "ids=1,2&op=margin&value="+secretMargin), "confirm=on")
	w.editor.Get(w.post("/products/rule", "ids=3,4&op=lower_percent&value=45")).Want(http.StatusOK, "Under cost")
	submit(`{"items": [{"id": 3, "price": "80000000"}], "confirm": true}`)
	submit(`{"items": [{"id": 5, "price": "80000000"}], "confirm": true, "ends_at": "` + inAYear() + `"}`)
	submit(`{"items": [{"id": 5, "cost": "COST.25"}, {"id": 4, "cost": "-COST"}], "confirm": true, "skip_errors": true}`)

	// One of these awaits approval, and the other is rejected.
	w.post(w.post("/products/rule", "ids=1&op=set&value=80000000")+"/apply", "confirm=on&ask_approval=on")
	rejected := w.post(w.post("/products/rule", "ids=5&op=margin&value="+secretMargin)+"/apply", "confirm=on&ask_approval=on")
	bench{w.Instance, w.t, w.Staff(access.Admin)}.post(rejected+"/reject", "attempt=1&reason=No")
}

// spreadCostsByLink gets costs into the link's other notes, and near the audit log.
func spreadCostsByLink(t *testing.T, shop *apptest.Instance, erp *apptest.Client, table *apptest.ShopTable) {
	awaitLink(t, shop, "the edits to be written", func(s link.Status) bool { return s.Backlog == 0 })
	table.Exec("UPDATE goods SET cost = CONCAT(?, '.3', id) WHERE id IN (2, 3)", secretCost)
	awaitLink(t, shop, "the outside writes", func(s link.Status) bool { return s.Notes[link.Outside] == 2 })
	// The table refuses the second, and its error quotes the value.
	items := `{"items": [{"id": 3, "cost": "COST.43"}, {"id": 4, "cost": "COST.06"}], "confirm": true}`
	erp.PostJSON("/admin/v1/batches", strings.ReplaceAll(items, "COST", secretCost)).Want(http.StatusCreated)
	awaitLink(t, shop, "one write and one refusal", func(s link.Status) bool { return s.Notes[link.Outside] == 1 && s.Notes[link.Unwritten] == 1 })
}

var (
	routeParameter = regexp.MustCompile(`:\w+|\*`)
	localLink      = regexp.MustCompile(`(?:href|hx-get)="(/[^"#]*)`)
)

// openEverything returns, by address, what a viewer gets from every GET route with
// ids up to lastID, and from the links on those pages.
func openEverything(t *testing.T, shop *apptest.Instance, lastID int) map[string]string {
	person, token := shop.Staff(access.Viewer), shop.Machine(access.Viewer)
	found := map[string]string{}
	open := func(address string) {
		if _, done := found[address]; done || strings.HasPrefix(address, "/static/") {
			return
		}
		client := person
		if strings.HasPrefix(address, "/admin/v1/") {
			client = token
		}
		response := client.Get(address)
		if response.Status == http.StatusSeeOther { // perhaps a part of a page
			response = client.With("HX-Request", "true").Get(address)
		}
		if response.Status == http.StatusInternalServerError {
			t.Errorf("%s fails for a viewer", address)
		}
		found[address] = contentOf(t, response)
	}
	for _, route := range shop.Routes() {
		switch {
		case route.Method != http.MethodGet:
		case routeParameter.MatchString(route.Path):
			for id := range lastID {
				open(routeParameter.ReplaceAllString(route.Path, strconv.Itoa(id+1)))
			}
		default:
			for _, query := range []string{"", "?ids=1,2,3,4,5", "?sku=G-1", "?sort=cost", "?sort=margin", "?cost=" + secretCost + ".01"} {
				open(route.Path + query)
			}
		}
	}
	for address, page := range maps.Clone(found) {
		if strings.Contains(address, secretCost) { // a page may repeat what it was asked
			found[address] = strings.ReplaceAll(page, secretCost+".01", "")
			continue
		}
		for _, match := range localLink.FindAllStringSubmatch(page, -1) {
			open(html.UnescapeString(match[1]))
		}
	}
	return found
}

// contentOf unpacks a workbook, which a search would otherwise pass over.
func contentOf(t *testing.T, response *apptest.Response) string {
	archive, err := zip.NewReader(strings.NewReader(response.Body), int64(len(response.Body)))
	if err != nil {
		return response.Body
	}
	var content strings.Builder
	for _, file := range archive.File {
		part, err := file.Open()
		testserver.Must(t, err)
		_, err = io.Copy(&content, part) //nolint:gosec // our own small export
		testserver.Must(t, err)
		testserver.Must(t, part.Close())
	}
	return content.String()
}
