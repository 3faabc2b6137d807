package sheets

import (
	"context"

	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
)

var purposes = []struct {
	value       sheet.Purpose
	label, hint i18n.Text
}{
	{sheet.Update, "Change prices", "Changes products that exist. Unknown SKUs are listed, not created."},
	{sheet.Sale, "Plan a sale", "The prices hold from a start to an end, and the regular prices then return."},
	{sheet.Costs, "Load costs", "A supplier's prices become your costs, which customers never see. You can then reprice those products."},
	{sheet.Upsert, "Add products", "Creates the products that are new. Those that exist take all its values, also names, tags and floor prices."},
}

func roleLabel(ctx context.Context, role sheet.Role) string {
	switch role {
	case sheet.RoleID:
		return ui.T(ctx, "ID")
	case sheet.RoleVersion:
		return ui.T(ctx, "Version when exported")
	default:
		return change.Label(ctx, role.Field())
	}
}

func purposeOptions(ctx context.Context) []ui.Option {
	var options []ui.Option
	for _, purpose := range purposes {
		options = append(options, ui.Option{Value: string(purpose.value), Label: ui.T(ctx, purpose.label)})
	}
	return options
}

func encodingOptions(ctx context.Context) []ui.Option {
	return []ui.Option{
		{Value: "", Label: "UTF-8"},
		{Value: "gb18030", Label: ui.T(ctx, "GB18030 or GBK (Chinese)")},
		{Value: "big5", Label: ui.T(ctx, "Big5 (Traditional Chinese)")},
		{Value: "utf-16le", Label: "UTF-16LE"},
		{Value: "utf-16be", Label: "UTF-16BE"},
		{Value: "windows-1252", Label: ui.T(ctx, "Windows-1252 (Western)")},
		{Value: "windows-1250", Label: ui.T(ctx, "Windows-1250 (Central)")},
		{Value: "windows-1251", Label: ui.T(ctx, "Windows-1251 (Cyrillic)")},
		{Value: "shift_jis", Label: ui.T(ctx, "Shift JIS (Japanese)")},
		{Value: "euc-kr", Label: ui.T(ctx, "EUC-KR (Korean)")},
	}
}

func numberOptions(ctx context.Context) []ui.Option {
	return []ui.Option{
		{Value: string(sheet.Unconfirmed), Label: ui.T(ctx, "Refuse what is ambiguous")},
		{Value: string(sheet.DecimalPoint), Label: ui.T(ctx, "1,234.56 (decimal point)")},
		{Value: string(sheet.DecimalComma), Label: ui.T(ctx, "1.234,56 (decimal comma)")},
	}
}
