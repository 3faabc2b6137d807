package e2e

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
)

func TestTwoPeopleAskApproveAndRejectFromTheHomePage(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		instance := apptest.Embedded(t).Seed(8).Start("--approval=all", "--time-zone=Asia/Shanghai", "--ttl=10m")
		author, approver := instance.Browse(access.Editor, lang), instance.Browse(access.Admin, lang)
		inDays := func(days int) string { return time.Now().AddDate(0, 0, days).Format("2006-01-02") + "T00:00" }
		instance.Price(1) // once cached, it takes a while to go live

		approver.Visit("/")
		approver.See("#zone", "Asia/Shanghai (UTC+8)")
		author.Visit("/products")
		author.Click("[data-tick-page]")
		author.Type("[name=value]", "60")
		author.Follow("#rule-preview")
		author.Click("[name=confirm]")
		author.See("[data-apply]", author.Sprintf("Send for approval"))
		author.Screenshot("approval-preview")
		author.Apply("[data-apply]")
		author.See("#withdraw", author.Sprintf("Withdraw the request"))

		approver.Follow(`#to-do [href="/batches/1"]`) // it appears by itself
		approver.Inspect("approval")
		approver.Phone()
		approver.Type("[name=reason]", "<b>6%</b>, not 60")
		approver.Screenshot("approval-phone")
		approver.Follow("#reject button")
		approver.See("#state", approver.Sprintf("Rejected"))
		approver.Screenshot("rejected-phone")
		approver.Desktop()
		author.See("#state", author.Sprintf("Rejected")) // with no reload

		author.Visit("/products/1")
		author.Type("[name=weight]", "7")
		author.Follow("#product .primary")
		author.See("#state", author.Sprintf("Awaiting approval"))
		erp := instance.Machine(access.Editor)
		erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "weight": 9}]}`).Want(http.StatusAccepted)
		erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 2, "weight": 9}], "note": "New Year", "starts_at": "`+inDays(3)+`", "ends_at": "`+inDays(9)+`"}`).Want(http.StatusAccepted)
		erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 3, "weight": 9}], "note": "Spring list", "effective_at": "`+inDays(2)+`"}`).Want(http.StatusAccepted)
		for _, id := range []string{"3", "4", "5"} {
			instance.Staff(access.Admin).PostForm("/batches/"+id+"/approve", url.Values{"attempt": {"1"}}).Want(http.StatusSeeOther)
		}
		approver.Visit("/batches/2")
		approver.See("#state", approver.Sprintf("Stopped"))
		approver.Screenshot("stopped")

		author.Visit("/")
		author.See("#to-do", author.Sprintf("Stopped"))
		author.See("#requests", "<b>6%</b>, not 60")
		author.See("#going-live", author.Sprintf("On its way"))
		author.See("#agenda li:first-child", "Spring list")
		author.See("#agenda li:nth-child(2):last-child", "New Year")
		author.Inspect("home")
		author.Phone()
		author.Inspect("home-phone")
	})
}

func TestTheDemoLetsANewcomerApprove(t *testing.T) {
	t.Parallel()
	b := apptest.Embedded(t).Start("--demo").Browse(access.Admin, i18n.English)
	b.Visit("/")
	b.Inspect("home-demo")
	b.Follow(`[action="/demo/approval"] button`)
	b.See("#rows", "Margin")
	b.Screenshot("approval-demo")
	b.Apply("#approve .primary")
	b.See(".page-head", "colleague · Rule · approved by admin")
}
