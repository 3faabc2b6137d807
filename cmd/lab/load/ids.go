package load

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
)

// Popularity says how requests are shared among the ids from 1. Element i is
// the share of all ids up to i, so the first is 0 and the last is 1.
type Popularity []float64

// Zipf gives id k a share in proportion to 1/k^0.99. (math/rand's Zipf needs an
// exponent over 1.)
func Zipf(products int) Popularity {
	p := make(Popularity, products+1)
	for id := 1; id <= products; id++ {
		p[id] = p[id-1] + math.Pow(float64(id), -0.99)
	}
	for id := range p {
		p[id] /= p[products]
	}
	return p
}

// WithHotKey gives id 1 exactly this share, and the others the rest.
func (p Popularity) WithHotKey(share float64) Popularity {
	hot := make(Popularity, len(p))
	for id := 1; id < len(p); id++ {
		hot[id] = 1 - (1-p[id])/(1-p[1])*(1-share)
	}
	return hot
}

// Share is the part of all requests that goes to id.
func (p Popularity) Share(id int64) float64 { return p[id] - p[id-1] }

// Draw picks the id of a request.
func (p Popularity) Draw() int64 {
	id, _ := slices.BinarySearch(p, 1-rand.Float64())
	return int64(id)
}

// EachOnce returns the ids from 1 to products in random order, and then 0.
func EachOnce(products int) func() int64 {
	order := rand.Perm(products)
	var taken atomic.Int64
	return func() int64 {
		if i := taken.Add(1) - 1; i < int64(products) {
			return int64(order[i]) + 1
		}
		return 0
	}
}

// InTurn returns the ids from 1 to products, again and again.
func InTurn(products int) func() int64 {
	var taken atomic.Int64
	return func() int64 { return (taken.Add(1)-1)%int64(products) + 1 }
}
