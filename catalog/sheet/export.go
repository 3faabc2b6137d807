package sheet

// A batch's export has these two columns more. An import passes over them.
const (
	priceBeforeColumn = "price_before_batch"
	priceAfterColumn  = "price_in_batch"
)
