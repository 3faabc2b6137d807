// Package samples keeps a few figures from every instance in the database, so
// that the console can chart all of them without Prometheus.
package samples

import (
	"context"
	"database/sql"
	"math"
	"time"

	"github.com/shelflife/shelflife/internal/database"
)

// Interval is how much time one sample covers.
const Interval = 5 * time.Second

// maxPoints is about what a chart can show.
const maxPoints = 240

// Counts is what happened over some span of time.
type Counts struct {
	// Requests and Errors are customers' requests, and their 5xx answers.
	Requests int64
	Errors   int64
	// Products looked up, by the tier that answered.
	LocalAnswers    int64
	FilterAnswers   int64
	RedisAnswers    int64
	DatabaseAnswers int64
	// Queries are the cache's, and ProductsRead is what they asked for.
	Queries        int64
	ProductsRead   int64
	LatencySeconds float64
	// These three are of the worst instance in its worst Interval.
	P99Seconds float64 `gorm:"column:p99_seconds"`
	PoolInUse  int64
	PoolLimit  int64
}

// sample is one instance's Counts for the Interval that starts at Slot.
type sample struct {
	Slot     int64  `gorm:"primaryKey;autoIncrement:false"` // Unix seconds
	Instance string `gorm:"primaryKey"`
	Counts
}

// Point is all instances' Counts for the Span that starts at At.
type Point struct {
	At   time.Time
	Span time.Duration
	// Instances is how many reported. If none did, every rate is NaN.
	Instances int
	Counts
}

// PerSecond turns one of the point's counts into a rate.
func (p Point) PerSecond(count int64) float64 {
	if p.Instances == 0 {
		return math.NaN()
	}
	return float64(count) / p.Span.Seconds()
}

// Share is answers as a part of all lookups, or NaN if there were none.
func (c Counts) Share(answers int64) float64 {
	return float64(answers) / float64(c.Hits()+c.DatabaseAnswers)
}

// Hits counts the lookups that did not wait for the database.
func (c Counts) Hits() int64 { return c.LocalAnswers + c.FilterAnswers + c.RedisAnswers }

// Store reads and writes samples.
type Store struct {
	db *database.DB
}

// NewStore returns a Store on db.
func NewStore(db *database.DB) *Store { return &Store{db: db} }

// Between returns evenly spaced points from from to to, as fine as a chart can
// show. It stops short of the samples that instances have yet to store.
func (s *Store) Between(ctx context.Context, from, to time.Time) ([]Point, error) {
	span := (to.Sub(from)/maxPoints + Interval - 1).Truncate(Interval)
	span = max(span, Interval)
	if settled := s.settled(); to.After(settled) {
		to = settled
	}
	return s.points(ctx, from.Truncate(span), to, span)
}

// Recent returns one point for the latest stretch of the given length, or for
// as much of it as any instance has been running.
func (s *Store) Recent(ctx context.Context, length time.Duration) (Point, error) {
	end := s.settled()
	var first int64
	err := s.db.WithContext(ctx).Model(&sample{}).Select("COALESCE(MIN(slot), 0)").
		Where("slot >= ? AND slot < ?", end.Add(-length).Unix(), end.Unix()).Scan(&first).Error
	if err != nil || first == 0 {
		return Point{}, err
	}
	start := time.Unix(first, 0).UTC()
	points, err := s.points(ctx, start, end, end.Sub(start))
	if err != nil {
		return Point{}, err
	}
	return points[0], nil
}

// settled is the end of the latest Interval that every instance has stored.
func (s *Store) settled() time.Time {
	return s.db.Now().Add(-1500 * time.Millisecond).Truncate(Interval)
}

// points divides from..to into spans. The last may be shorter.
func (s *Store) points(ctx context.Context, from, to time.Time, span time.Duration) ([]Point, error) {
	var points []Point
	for at := from; at.Before(to); at = at.Add(span) {
		points = append(points, Point{At: at, Span: min(span, to.Sub(at))})
	}
	var rows []struct {
		Elapsed   int64
		Instances int
		Counts
	}
	err := s.db.WithContext(ctx).Raw(`
		SELECT (slot - @from) - (slot - @from) % @span AS elapsed, COUNT(DISTINCT instance) AS instances,
			SUM(requests) AS requests, SUM(errors) AS errors,
			SUM(local_answers) AS local_answers, SUM(filter_answers) AS filter_answers,
			SUM(redis_answers) AS redis_answers, SUM(database_answers) AS database_answers,
			SUM(queries) AS queries, SUM(products_read) AS products_read, SUM(latency_seconds) AS latency_seconds,
			MAX(p99_seconds) AS p99_seconds, MAX(pool_in_use) AS pool_in_use, MAX(pool_limit) AS pool_limit
		FROM shelflife_samples WHERE slot >= @from AND slot < @to GROUP BY elapsed`,
		sql.Named("from", from.Unix()), sql.Named("to", to.Unix()), sql.Named("span", int64(span.Seconds())),
	).Scan(&rows).Error
	for _, row := range rows {
		point := &points[time.Duration(row.Elapsed)*time.Second/span]
		point.Instances, point.Counts = row.Instances, row.Counts
	}
	return points, err
}

// Prune deletes the samples from before a time.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	return s.db.WithContext(ctx).Delete(&sample{}, "slot < ?", before.Unix()).Error
}
