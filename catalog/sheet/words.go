package sheet

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/shelflife/shelflife/catalog"
)

var (
	yesWords    = strings.Fields("true 1 yes y on 是 开 开启")
	noWords     = strings.Fields("false 0 no n off 否 关 关闭")
	activeWords = append(strings.Fields(`on_sale active published publish enabled online visible live
		上架 已上架 在售 出售中 销售中 启用`), yesWords...)
	withdrawnWords = append(strings.Fields(`withdrawn not_on_sale inactive draft archived disabled offline hidden unpublished
		private pending trash proposed rejected discontinued 下架 已下架 未上架 仓库中 草稿 停售 停用 禁用`), noWords...)
	// withdrawnCodes are numbers that mean something only under a platform's own
	// header: Magento's product_online, and WooCommerce's Published.
	withdrawnCodes = map[string][]string{"productonline": {"2"}, "published": {"-1", "2"}}

	// People wrap a long name by hand to fit its cell.
	lineBreaks = regexp.MustCompile(` *[\t\r\n]\s*`)
)

// plainValue turns the usual ways of writing a value into the catalogue's own.
// What it does not know it leaves for the catalogue to refuse.
func plainValue(role Role, text string) string {
	switch field := role.Field(); {
	case role == RoleCurrency:
		return currencyCode(text)
	case (role == RoleName || role == RoleCampaignTag) && strings.ContainsAny(text, "\t\r\n"):
		return lineBreaks.ReplaceAllString(text, " ")
	case field.Is(catalog.Integer):
		return wholeNumber(text)
	case field.Is(catalog.Switch) && slices.Contains(yesWords, toWord(text)):
		return "true"
	case field.Is(catalog.Switch) && slices.Contains(noWords, toWord(text)):
		return "false"
	}
	return text
}

// plainStatus is plainValue for a status, which depends on its column's header.
func plainStatus(text, header string) string {
	switch word := toWord(text); {
	case slices.Contains(activeWords, word):
		return string(catalog.OnSale)
	case slices.Contains(withdrawnWords, word), slices.Contains(withdrawnCodes[fold(catalog.Excerpt(header))], word):
		return string(catalog.Withdrawn)
	}
	return text
}

func toWord(text string) string {
	return strings.ReplaceAll(strings.ToLower(wholeNumber(text)), " ", "_")
}

// wholeNumber drops the ".0" that tools add to a column of numbers with gaps.
func wholeNumber(text string) string {
	text = width.Fold.String(text)
	if whole, fraction, _ := strings.Cut(text, "."); whole != "" && strings.Trim(fraction, "0") == "" {
		return whole
	}
	return text
}

// currencyCode turns a sign that has one meaning, such as € or RMB, into its code.
func currencyCode(text string) string {
	text = width.Fold.String(text)
	if codes := normalizeSign(text).Currencies(); len(codes) == 1 {
		return string(codes[0])
	}
	return catalog.Excerpt(text)
}
