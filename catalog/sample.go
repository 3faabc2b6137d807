package catalog

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/problem"
)

// CodeNotEmpty is the code of Seed's refusal.
const CodeNotEmpty = "catalog_not_empty"

// Seed adds sample products with ids 1 to count to an empty catalogue, all or
// none. If progress is not nil, it is told how many have been added so far.
func (s *Store) Seed(ctx context.Context, count int, progress func(done int)) error {
	return s.seed(ctx, count, Sample, progress)
}

// SeedDemo is Seed with the values of DemoFields, and a cost for most of the products.
func (s *Store) SeedDemo(ctx context.Context, count int) error {
	return s.seed(ctx, count, demoSample, nil)
}

func (s *Store) seed(ctx context.Context, count int, sample func(id int64) Values, progress func(done int)) error {
	type created struct {
		Product
		Creation int64
	}
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		creation, err := RaiseCreations(tx)
		if err != nil {
			return err
		}
		var existing []int64
		if err := tx.Model(&Product{}).Limit(1).Pluck("id", &existing).Error; err != nil {
			return err
		}
		if len(existing) > 0 {
			return problem.Conflict(CodeNotEmpty, "The catalogue already has products, so no samples were added.")
		}
		now := s.db.Now()
		for done := 0; done < count; {
			chunk := make([]created, min(keysPerQuery, count-done))
			for i := range chunk {
				done++
				chunk[i] = created{Product{ID: int64(done), Values: sample(int64(done)), Version: 1, CreatedAt: now, UpdatedAt: now}, creation}
			}
			if err := tx.Table("shelflife_products").Create(chunk).Error; err != nil {
				return err
			}
			if progress != nil {
				progress(done)
			}
		}
		return nil
	})
}

// Sample makes up the product with the given id, the same one every time.
func Sample(id int64) Values {
	random := rand.New(rand.NewPCG(uint64(id), 0x5e1f)) //nolint:gosec // repeatable on purpose
	kind := sampleKinds[(id-1)%int64(len(sampleKinds))]
	pick := func(choices string) string {
		list := strings.Split(choices, "|")
		return list[random.IntN(len(list))]
	}
	material, size, colour, series := pick(kind.materials), pick(kind.sizes), pick(sampleColours), pick(sampleSeries)
	yuan := Amount(kind.yuan + random.IntN(kind.yuan))
	sku := fmt.Sprintf("%s-%04d", kind.code, id)
	return Values{
		SKU:         sku,
		Name:        fmt.Sprintf("%s %s, %s, %s", material, kind.noun, colour, size),
		Description: fmt.Sprintf("%s From the %s series, in %s. %s", kind.blurb, series, colour, pick(sampleNotes)),
		Price:       yuan*100 + []Amount{0, 50, 90, 90, 99}[random.IntN(5)],
		Currency:    "CNY",
		FloorPrice:  yuan * 2 / 5 * 100,
		CampaignTag: pick("||||winter|winter|new-in|clearance|gift-guide|新年"),
		Weight:      random.IntN(11),
		FlashSale:   random.IntN(25) == 0,
		Attributes: fmt.Sprintf(`{"series":%q,"material":%q,"colour":%q,"size":%q,"images":["/images/%s.jpg"]}`,
			series, strings.ToLower(material), colour, size, strings.ToLower(sku)),
		Status: OnSale,
	}
}

// demoSample gives margins of 35 to 65 percent, so that a deep discount takes some
// prices under cost. One product in 47 has no cost, as in a real shop.
func demoSample(id int64) Values {
	values := Sample(id)
	attributes, _ := ReadAttributes(values.Attributes)
	attributes.Set("brand", TextAttribute(demoBrands[id%int64(len(demoBrands))]))
	code, _, _ := strings.Cut(values.SKU, "-")
	for category, codes := range demoCategories {
		if strings.Contains(codes, code) {
			attributes.Set("category", TextAttribute(category))
		}
	}
	values.Attributes = attributes.String()
	if id%47 != 0 {
		percent := Amount(35 + id*7%31)
		values.Cost = values.Price * percent / 1000 * 10
	}
	return values
}

// DemoFields returns the fields that the demo declares.
func DemoFields() DeclaredFields {
	return DeclaredFields{
		{Key: "brand", Label: "Brand", Type: TextType},
		{Key: "category", Label: "Category", Type: ChoiceType, Choices: slices.Sorted(maps.Keys(demoCategories))},
	}
}

var (
	demoBrands     = []string{"Aldermoor", "Birchway", "Fenn & Finch", "Kilnworth", "Norrby", "Tidewell", "青禾"}
	demoCategories = map[string]string{
		"Accessories":  "BAG BTL NTB SCF UMB",
		"Bed and bath": "SLP THR TWL",
		"Kitchen":      "BWL KNF KTL MUG PAN TEA",
		"Living room":  "CLK CND CSH LMP PLT VAS",
	}
)

const (
	sampleColours = "slate|ivory|moss|ochre|indigo|charcoal|celadon|rust|sand|plum|sky blue|forest green"
	sampleSeries  = "Harbour|Meadow|Everyday|Studio|Orchard|Lantern|Riverside|Summit"
	sampleNotes   = "Ships within two working days.|Comes in a recycled gift box.|Guaranteed for two years.|Made in small runs, so shades vary a little."
)

var sampleKinds = []struct {
	code, noun, materials, sizes string
	yuan                         int // the lowest price
	blurb                        string
}{
	{"MUG", "mug", "Stoneware|Porcelain|Enamel", "250 ml|350 ml|450 ml", 19, "A wide handle, and a thick wall that keeps tea hot."},
	{"TEA", "teapot", "Cast-iron|Glass|Clay", "600 ml|900 ml|1.2 l", 89, "Pours without a drip, and the strainer lifts out."},
	{"TWL", "bath towel", "Cotton|Bamboo|Waffle-weave", "70 × 140 cm|90 × 160 cm", 45, "Dries quickly, and softens with every wash."},
	{"LMP", "desk lamp", "Brass|Steel|Beech", "35 cm|48 cm", 139, "Warm light that dims in three steps."},
	{"BAG", "tote bag", "Canvas|Linen|Waxed-cotton", "12 l|18 l", 49, "Takes a laptop and the shopping, with a pocket for keys."},
	{"NTB", "notebook", "Clothbound|Softcover|Spiral", "A6|A5|B5", 15, "Lies flat, with 160 pages that ink does not bleed through."},
	{"PAN", "frying pan", "Carbon-steel|Ceramic|Copper", "20 cm|24 cm|28 cm", 119, "Heats evenly on gas and induction alike."},
	{"THR", "throw", "Merino|Fleece|Cashmere", "130 × 170 cm|150 × 200 cm", 199, "Light on the sofa, and warm enough for the balcony."},
	{"BWL", "noodle bowl", "Stoneware|Porcelain|Lacquered", "16 cm|19 cm|22 cm", 25, "Deep enough for broth, and stacks neatly."},
	{"BTL", "water bottle", "Insulated|Glass|Titanium", "500 ml|750 ml|1 l", 59, "Seals with a quarter turn, and fits a bicycle cage."},
	{"CSH", "cushion", "Velvet|Linen|Corduroy", "40 × 40 cm|50 × 50 cm", 55, "The cover zips off for washing."},
	{"VAS", "vase", "Glass|Ceramic|Terracotta", "15 cm|24 cm|32 cm", 39, "A heavy base keeps tall stems upright."},
	{"UMB", "umbrella", "Folding|Windproof|Bamboo-handled", "98 cm|110 cm", 49, "Opens with one hand, and shakes dry."},
	{"KNF", "chef's knife", "Forged|Damascus|Stainless", "18 cm|21 cm", 159, "Balanced at the heel, and sharpened by hand."},
	{"SCF", "scarf", "Silk|Lambswool|Alpaca", "160 cm|190 cm", 99, "Soft against the neck, with hand-rolled edges."},
	{"CND", "candle", "Soy-wax|Beeswax|Osmanthus", "120 g|220 g", 29, "Burns cleanly for about forty hours."},
	{"KTL", "kettle", "Gooseneck|Electric|Enamel", "800 ml|1.5 l", 129, "Boils quietly, and the handle stays cool."},
	{"PLT", "planter", "Terracotta|Concrete|Glazed", "12 cm|18 cm|26 cm", 22, "Drains into a matching saucer."},
	{"SLP", "slippers", "Felt|Quilted|Cork-soled", "S|M|L", 35, "Quiet on wooden floors, and machine washable."},
	{"CLK", "wall clock", "Oak|Aluminium|Walnut", "25 cm|30 cm", 109, "A silent sweep, and numerals that read from across the room."},
}
