package database

import (
	"context"
	"time"
)

// A clockReading pairs the database's time with the moment, on this host's
// monotonic clock, just before it was asked for.
type clockReading struct {
	at        time.Time
	asked     time.Time
	roundTrip time.Duration
}

// Now returns the time on the database's clock, which every stated time uses,
// so that hosts whose clocks differ still agree. It does no I/O. It is ahead
// by at most one round trip, and not behind.
func (db *DB) Now() time.Time {
	if db.IsSQLite() {
		return time.Now().UTC().Truncate(time.Microsecond)
	}
	reading := db.clock.Load()
	return reading.at.Add(time.Since(reading.asked)).Truncate(time.Microsecond)
}

// SyncClock reads the database's clock again. Call it every few seconds.
func (db *DB) SyncClock(ctx context.Context) error {
	// Waiting for a connection must not count as part of the round trip.
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if db.IsSQLite() {
		return conn.PingContext(ctx)
	}
	reading := clockReading{asked: time.Now()}
	if err := conn.QueryRowContext(ctx, "SELECT UTC_TIMESTAMP(6)").Scan(&reading.at); err != nil {
		return err
	}
	reading.roundTrip = time.Since(reading.asked)
	if last := db.clock.Load(); last == nil || reading.improvesOn(last) {
		db.clock.Store(&reading)
	}
	return nil
}

// improvesOn keeps a slow answer from a busy database from replacing a quick
// one, unless the two cannot both be right because a clock has moved.
func (r *clockReading) improvesOn(last *clockReading) bool {
	gain := r.at.Sub(last.at) - r.asked.Sub(last.asked)
	return gain <= 0 || gain > r.roundTrip
}
