package sheet_test

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// durableShop is on a MariaDB that flushes every commit, as production's does.
func durableShop(b *testing.B) shop {
	b.Helper()
	server := testserver.StartDurableMariaDB(b)
	return openShop(b, testserver.OpenDatabase(b, database.Config{URL: server.NewDatabase(b)}))
}

// BenchmarkPreview times a supplier's sheet from its bytes to the first page of its preview.
func BenchmarkPreview(b *testing.B) {
	s := durableShop(b)
	testserver.Must(b, s.products.Seed(b.Context(), 100_000, nil))
	for _, format := range []table.Format{table.CSV, table.XLSX} {
		for _, rows := range []int{10_000, 100_000} {
			file := priceList(b, s, format, rows)
			b.Run(fmt.Sprintf("%s/%d", format, rows), func(b *testing.B) {
				for b.Loop() {
					draft, _, err := s.importer.Stage(b.Context(), bytes.NewReader(file), sheet.Choices{}, byTest)
					testserver.Must(b, err)
					_, err = s.batches.Recheck(b.Context(), draft.ID)
					testserver.Must(b, err)
					page, err := s.batches.Rows(b.Context(), draft.ID, batch.RowFilter{}, 0, 50)
					if err != nil || len(page) != 50 || draft.Changed != rows {
						b.Fatalf("%+v: %v", draft.Counts, err)
					}
				}
			})
		}
	}
}

func priceList(b *testing.B, s shop, format table.Format, rows int) []byte {
	b.Helper()
	var file bytes.Buffer
	writer, err := table.NewWriter(&file, format, []table.Column{{Name: "Item No."}, {Name: "Name"}, {Name: "Stock", Numeric: true}, {Name: "Price", Numeric: true}})
	testserver.Must(b, err)
	defer writer.Close()
	for product, err := range s.products.All(b.Context(), catalog.Filter{}) {
		testserver.Must(b, err)
		if product.ID > int64(rows) {
			break
		}
		testserver.Must(b, writer.Write([]string{product.SKU, product.Name, strconv.Itoa(product.Weight), product.Currency.Format(product.Price + 10)}))
	}
	testserver.Must(b, writer.Finish())
	return file.Bytes()
}

var loadProducts = flag.Int("load-products", 1_000_000, "how many products BenchmarkLoad moves in")

// BenchmarkLoad moves a catalogue into an empty shop. Its memory is all that the
// process has taken from the system, so run it by itself.
func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		s := durableShop(b)
		b.StartTimer()
		content, sink := io.Pipe()
		go func() { sink.CloseWithError(writeCatalogue(sink, *loadProducts)) }()
		file, err := sheet.Open(content, upsert)
		testserver.Must(b, err)
		loaded, err := s.importer.Load(b.Context(), file, sheet.Load{Spec: byTest})
		if err != nil || loaded.Created != *loadProducts {
			b.Fatalf("%+v: %v", loaded.Counts, err)
		}
		testserver.Must(b, file.Close())
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys>>20), "peak-MB")
}

// writeCatalogue writes rows of about 300 bytes, whose SKUs are in no order.
func writeCatalogue(to io.Writer, products int) error {
	const (
		description = `"Thrown by hand and glazed twice, so that no two are alike. It holds 350 ml, keeps tea warm, and is safe in the dishwasher and the microwave."`
		attributes  = `"{""colour"":""blue"",""origin"":""景德镇"",""images"":[""https://img.example.com/mugs/front.jpg""]}"`
		prime       = 7919
	)
	lines := bufio.NewWriter(to)
	fmt.Fprintln(lines, "id,sku,name,price,currency,description,attributes")
	for id := 1; id <= products; id++ {
		code := id * prime % products
		fmt.Fprintf(lines, "%d,MUG-%07d,Stoneware mug no. %d,%d.%02d,CNY,%s,%s\n", id, code, code, 1+id%500, id%100, description, attributes)
	}
	return lines.Flush()
}
