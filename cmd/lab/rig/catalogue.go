package rig

import (
	"context"
	"crypto/rand"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/catalog"
)

// Currency is that of the sample products.
const Currency catalog.Currency = "CNY"

// Catalogue is a database of sample products, with ids from 1.
type Catalogue struct {
	Products  int
	rig       *Rig
	name      string
	shelflife string // the program whose schema it has
}

// Catalogue returns the shared catalogue of a size, and seeds it on first use.
func (r *Rig) Catalogue(ctx context.Context, products int) (Catalogue, error) {
	return r.CatalogueFor(ctx, Contender{}, products)
}

// CatalogueFor is Catalogue, but gives the release its own, since it refuses a newer schema.
func (r *Rig) CatalogueFor(ctx context.Context, contender Contender, products int) (Catalogue, error) {
	c := Catalogue{Products: products, rig: r, name: "shop_" + strconv.Itoa(products), shelflife: r.shelflife}
	if contender.Released {
		c.name, c.shelflife = "released_"+c.name, r.released
	}
	if _, ready := r.catalogues.LoadOrStore(c.name, true); ready {
		return c, nil
	}
	if _, err := c.Price(ctx, 1); err != nil {
		return c, c.seed(ctx)
	}
	// Reading every row brings it into memory, or the first turn would pay.
	_, err := r.admin.ExecContext(ctx, "CHECKSUM TABLE "+c.name+".shelflife_products")
	return c, err
}

// Scratch returns a small catalogue that nothing else uses.
func (r *Rig) Scratch(ctx context.Context, products int) (Catalogue, error) {
	c := Catalogue{Products: products, rig: r, name: "scratch_" + strings.ToLower(rand.Text()), shelflife: r.shelflife}
	return c, c.seed(ctx)
}

func (c Catalogue) seed(ctx context.Context) error {
	if _, err := c.rig.admin.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS "+c.name); err != nil {
		return err
	}
	_, err := run(ctx, c.shelflife, "seed", "--db", c.URL()+"?sql_log_bin=0", "--count", strconv.Itoa(c.Products))
	return err
}

// Drop removes a scratch catalogue.
func (c Catalogue) Drop() { _, _ = c.rig.admin.Exec("DROP DATABASE " + c.name) }

// URL leads straight to the database, with no added latency.
func (c Catalogue) URL() string { return c.urlAt(c.rig.addr) }

func (c Catalogue) urlAt(addr string) string { return "mysql://root@" + addr + "/" + c.name }

// Price reads what the database holds for a product.
func (c Catalogue) Price(ctx context.Context, id int64) (string, error) {
	var price catalog.Amount
	err := c.rig.admin.QueryRowContext(ctx, "SELECT price FROM "+c.name+".shelflife_products WHERE id = ?", id).Scan(&price)
	return Currency.Format(price), err
}
