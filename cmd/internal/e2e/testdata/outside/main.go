// Command outside is another team's program that caches its own data.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/cachesvc"
)

func loadCities(_ context.Context, codes []string) (map[string]cachesvc.Row[string], error) {
	fmt.Println("load", codes)
	return map[string]cachesvc.Row[string]{"PVG": {Value: "Shanghai", Version: 1}}, nil
}

func main() {
	client := redis.NewClient(&redis.Options{Addr: os.Args[1], ContextTimeoutEnabled: true})
	limits := cachesvc.DefaultLimits()
	limits.RedisTimeout *= 20
	cache, err := cachesvc.New(
		cachesvc.Source[string, string]{Load: loadCities},
		cachesvc.Options{Redis: client, Prefix: "airport:", Limits: limits},
	)
	if err != nil {
		log.Fatal(err)
	}
	defer cache.Close()

	answer, err := cache.Get(context.Background(), "PVG")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Value)
}
