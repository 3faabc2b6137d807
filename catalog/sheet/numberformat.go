package sheet

// LikelyNumbers returns the one format that the first prices point to, if any.
// It is for an operator to confirm, and is never used unasked.
func (f *File) LikelyNumbers() NumberFormat {
	var onlyPoint, onlyComma bool
	for _, row := range f.FirstRows() {
		if index, ok := f.Columns[RolePrice]; ok {
			point, comma := fits(row.Cell(index), DecimalPoint), fits(row.Cell(index), DecimalComma)
			onlyPoint, onlyComma = onlyPoint || (point && !comma), onlyComma || (comma && !point)
		}
	}
	switch {
	case onlyPoint == onlyComma:
		return Unconfirmed
	case onlyPoint:
		return DecimalPoint
	default:
		return DecimalComma
	}
}

// TryLikelyNumbers reads prices by LikelyNumbers from now on, to show an
// operator what confirming that format would give.
func (f *File) TryLikelyNumbers() { f.choices.Numbers = f.LikelyNumbers() }

func isNumber(cell string) bool { return fits(cell, DecimalPoint) || fits(cell, DecimalComma) }

func fits(cell string, format NumberFormat) bool {
	_, err := ParsePrice(cell, format)
	return err == nil
}
