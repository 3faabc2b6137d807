package cachesvc_test

import (
	"context"
	"fmt"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/cachesvc"
)

type Hotel struct {
	Name string
	Rate int
}

// hotels stands in for a table. A real Load is one SELECT … WHERE code IN (…).
type hotels map[string]cachesvc.Row[Hotel]

func (table hotels) load(_ context.Context, codes []string) (map[string]cachesvc.Row[Hotel], error) {
	fmt.Println("SELECT", codes)
	rows := make(map[string]cachesvc.Row[Hotel])
	for _, code := range codes {
		if row, ok := table[code]; ok {
			rows[code] = row
		}
	}
	return rows, nil
}

// openHotels returns a cache of table, on a Redis inside the process.
func openHotels(table hotels) (cache *cachesvc.Cache[string, Hotel], closeAll func()) {
	server := miniredis.NewMiniRedis()
	if err := server.Start(); err != nil {
		panic(err)
	}
	client := redis.NewClient(&redis.Options{Addr: server.Addr(), ContextTimeoutEnabled: true})

	limits := cachesvc.DefaultLimits()
	limits.RedisTimeout *= 20 // this Redis shares its cores with whatever else is running
	cache, err := cachesvc.New(
		cachesvc.Source[string, Hotel]{Load: table.load},
		cachesvc.Options{Redis: client, Prefix: "hotel:", Limits: limits},
	)
	if err != nil {
		panic(err)
	}
	return cache, func() {
		cache.Close()
		_ = client.Close()
		server.Close()
	}
}

// Found, not found and failed are three different answers, and the first two
// are cached.
func Example() {
	cache, closeAll := openHotels(hotels{"harbour": {Value: Hotel{"Harbour Inn", 120}, Version: 1}})
	defer closeAll()

	for _, code := range []string{"harbour", "harbour", "atlantis", "atlantis"} {
		switch answer, err := cache.Get(context.Background(), code); {
		case err != nil:
			fmt.Println("try again:", err)
		case answer.Found:
			fmt.Println(answer.Value.Name, answer.Value.Rate)
		default:
			fmt.Println("no such hotel")
		}
	}
	// Output:
	// SELECT [harbour]
	// Harbour Inn 120
	// Harbour Inn 120
	// SELECT [atlantis]
	// no such hotel
	// no such hotel
}

func ExampleCache_GetMany() {
	cache, closeAll := openHotels(hotels{"harbour": {Value: Hotel{"Harbour Inn", 120}}, "alpine": {Value: Hotel{"Alpine Lodge", 95}}})
	defer closeAll()

	answers, err := cache.GetMany(context.Background(), []string{"harbour", "atlantis", "alpine"})
	if err != nil {
		panic(err)
	}
	for _, answer := range answers {
		fmt.Println(answer.Found, answer.Value)
	}
	// Output:
	// SELECT [alpine atlantis harbour]
	// true {Harbour Inn 120}
	// false { 0}
	// true {Alpine Lodge 95}
}

// An edit touches only the database. A look says how long readers may go on
// getting the old row, and a refresh shortens that.
func ExampleCache_Look() {
	ctx, codes := context.Background(), []string{"harbour"}
	table := hotels{"harbour": {Value: Hotel{"Harbour Inn", 120}, Version: 1}}
	cache, closeAll := openHotels(table)
	defer closeAll()
	if _, err := cache.GetMany(ctx, codes); err != nil {
		panic(err)
	}

	const edited = 2
	table["harbour"] = cachesvc.Row[Hotel]{Value: Hotel{"Harbour Inn", 99}, Version: edited}

	report := func() {
		lifetimes := cache.Lifetimes()
		sightings, _ := cache.Look(ctx, codes)
		switch seen := sightings[0]; {
		case seen.Err != nil || seen.Lease > 0:
			fmt.Println("visible within", cache.Limits().Lease+lifetimes.Longest()+lifetimes.LocalLag)
		case seen.Cached && seen.Version < edited:
			fmt.Println("visible", lifetimes.LocalLag, "after version", seen.Version, "expires") // in seen.TTL
		default:
			fmt.Println("visible within", lifetimes.LocalLag)
		}
	}
	report()
	if err := cache.Refresh(ctx, codes); err != nil {
		panic(err)
	}
	report()
	// Output:
	// SELECT [harbour]
	// visible 1s after version 1 expires
	// SELECT [harbour]
	// visible within 1s
}
