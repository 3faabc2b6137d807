package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// usualNames lists each role's headers as fold leaves them, the surest first.
var usualNames = map[Role][]string{
	RoleID: strings.Fields("id productid itemid 商品id 产品id"),
	RoleSKU: strings.Fields(`sku productsku variantsku itemsku sellersku skucode skuid skuno sku编码 sku编号 商品sku
		货号 商品货号 产品货号 商家编码 商品编码 产品编码 商品编号 产品编号 物料编码 存货编码 貨號 商品編號
		itemcode productcode stockcode itemnumber itemno articlenumber articleno partnumber partno
		code 编码 barcode ean upc gtin 条码 条形码 商品条码 基本条码`),
	RoleName:        strings.Fields("name productname itemname title producttitle 商品名称 产品名称 名称 品名 商品名 商品标题 标题 商品名稱"),
	RoleDescription: strings.Fields("description productdescription body bodyhtml 商品描述 产品描述 描述 商品详情 详情"),
	RolePrice: strings.Fields(`price newprice unitprice retailprice sellingprice salesprice saleprice regularprice
		listprice variantprice productprice itemprice baseprice promoprice specialprice
		价格 新价格 新价 售价 新售价 销售价 销售价格 零售价 单价 销售单价 商品价格 现价 调整后价格 活动价 促销价 特价 秒杀价 含税价 含税单价 價格 售價 單價`),
	RoleCurrency:    strings.Fields("currency currencycode 币种 货币 币别 幣別"),
	RoleFloorPrice:  strings.Fields("floorprice minimumprice minprice 底价 最低价 最低售价"),
	RoleCampaignTag: strings.Fields("campaigntag campaign tag 活动标签 营销标签"),
	RoleWeight:      strings.Fields("recommendationweight weight 推荐权重 权重"),
	RoleFlashSale:   strings.Fields("flashsale 秒杀 是否秒杀 秒杀开关 限时抢购"),
	RoleAttributes:  strings.Fields("attributes 属性 商品属性"),
	RoleStatus: strings.Fields(`status productstatus poststatus 状态 商品状态 上架状态 销售状态 是否上架
		published productonline active active01 isactive ispublished enabled productvisible isvisible visible`),
	RoleCost: strings.Fields(`cost newcost unitcost costprice costperitem itemcost productcost purchaseprice purchasecost buyingprice buyprice supplierprice
		成本 成本价 新成本 单位成本 进货价 进价 采购价 采购单价 供货价 進貨價 成本價`),
	RoleVersion: {"version"},
}

var (
	remark    = regexp.MustCompile(`[(\[【].*?[)\]】]`)
	formNote  = regexp.MustCompile(`[(\[【](required|optional|必填|选填|可选)[)\]】]`)
	priceWord = regexp.MustCompile(`price|msrp|\brrp\b|(^|[^评評])[价價]($|[^值目])`)
	promoWord = regexp.MustCompile(`(^|[^a-z])(on)?sale([^a-z]|price|$)|promo|special|discount|offer|deal([^a-z]|price|$)|clearance|flash|campaign|black ?friday|活动|促销|特价|秒杀|折扣|优惠|限时|双十一|双11`)
	// otherWord marks a remark that makes a price some other than today's for everyone.
	otherWord = regexp.MustCompile(`\b(old|was|previous|members?|per ?\d+)\b|[原旧]|会员`)
	costWord  = regexp.MustCompile(`cost|wholesale|purchase|成本|进货|采购|批发`)
	dateWord  = regexp.MustCompile(`(^|[^a-z])date([^a-z]|$)|日期|时间`)
	// scaleWord marks a column whose numbers are not in the currency's main unit.
	scaleWord = regexp.MustCompile(`(^|[^a-z])(cents?|pence|minor|fen|thousands?|percent|000s?)([^a-z]|$)|%|[万萬千]元|[(\[【/:_ ][分角万萬]([)\]】]|$)`)
	// These are currency codes too.
	plainWords = strings.Fields("ALL TRY TOP CUP PEN GEL MOP BOB MAD SOS")
)

// header is what a column's name says of it.
type header struct {
	folded string
	role   Role // empty if the name is not a usual one
	rank   int  // lower is surer
	// priceLike is set for any kind of price but the floor, usual or not.
	priceLike bool
	// promotional is set for a price that is meant to hold only for a time.
	promotional bool
	scaled      bool
	sign        Sign // from a name such as "Price (USD)"
}

// maxHeaderBytes is far above any header that could be understood.
const maxHeaderBytes = 100

func readHeader(name string) header {
	name = strings.ToValidUTF8(name[:min(len(name), maxHeaderBytes)], "")
	lower := formNote.ReplaceAllString(strings.ToLower(width.Fold.String(name)), "")
	if _, isKey := keyOf(name); isKey || lower == priceBeforeColumn || lower == priceAfterColumn {
		return header{}
	}
	h := header{priceLike: priceWord.MatchString(lower) && !dateWord.MatchString(lower), scaled: scaleWord.MatchString(lower)}
	if h.priceLike {
		h.promotional = promoWord.MatchString(lower)
		if lower, h.sign = cutSign(lower); !costWord.MatchString(lower) && !otherWord.MatchString(lower) {
			lower = remark.ReplaceAllString(lower, "")
		}
	}
	if costWord.MatchString(lower) {
		rest, sign := cutSign(lower)
		h.sign = cmp.Or(h.sign, sign)
		// "Cost (ex VAT)" is a cost, but "Price (cost)" must not become a price.
		if bare := remark.ReplaceAllString(rest, ""); slices.Contains(usualNames[RoleCost], fold(bare)) {
			lower = bare
		}
	}
	h.folded = fold(lower)
	for role, names := range usualNames {
		if rank := slices.Index(names, h.folded); rank >= 0 && !h.scaled {
			h.role, h.rank = role, rank
		}
	}
	h.priceLike = h.priceLike && h.role != RoleFloorPrice
	return h
}

var headerWord = regexp.MustCompile(`[\pL\p{Sc}]+`)

// cutSign takes the currency out of a price column's name.
func cutSign(name string) (rest string, sign Sign) {
	rest = headerWord.ReplaceAllStringFunc(name, func(word string) string {
		found := normalizeSign(word)
		shortWord := len(word) < len("USD") && isLetter(word[0])
		if len(found.Currencies()) == 0 || shortWord || slices.Contains(plainWords, string(found)) {
			return word
		}
		sign = found
		return ""
	})
	return rest, sign
}

// fold keeps only a name's letters and digits, in lower case and normal width.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, width.Fold.String(name))
}

// headerScore counts the different things that a row names: roles, and columns
// that the operator chose by name.
func (c Choices) headerScore(cells []string) int {
	named := map[Role]bool{}
	const columnsSearched = 200 // enough to recognise a header, and quick for any row
	for _, cell := range cells[:min(len(cells), columnsSearched)] {
		if cell == "" || len(cell) > maxHeaderBytes {
			continue
		}
		h := readHeader(cell)
		if h.priceLike {
			h.role = RolePrice
		} else if _, isKey := keyOf(cell); isKey {
			h.role = RoleAttributes
		}
		for role, choice := range c.Columns {
			if len(choice) > 1 && strings.EqualFold(choice, cell) {
				h.role = role
			}
		}
		if h.role != "" {
			named[h.role] = true
		}
	}
	return len(named)
}
