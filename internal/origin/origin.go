// Package origin tells this database's cache entries from those of a copy of it,
// which has the same name and the same rows in every table.
//
// An entry names the database server that it was read from, and an instance
// records that server in the database first. So the servers of one database,
// through restarts and failovers, are all on record there, and a copy's is not.
//
// The first release names no server. Its entries are accepted only while this
// database has a record of an instance that may have written them.
package origin

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/settings"
)

// margin is how long a record outlasts the entries, at least. It lets an instance
// miss some syncs, and makes most of them reads.
const margin = 30 * time.Second

// unnamed is the origin of the first release's entries.
const unnamed = 0

// A record says that entries from a server may be in Redis until NeededUntil.
type record struct {
	Origin      uint32 `gorm:"primaryKey;autoIncrement:false"`
	NeededUntil time.Time
}

func (record) TableName() string { return "shelflife_origins" }

// Registry is one instance's copy of the records. It is a cachesvc.Origins.
type Registry struct {
	db         *database.DB
	longestTTL func() time.Duration

	own     atomic.Uint32
	known   atomic.Pointer[[]uint32]
	settled atomic.Pointer[time.Time] // an entry stored earlier is no sign of a copy
	refused atomic.Pointer[uint32]    // the latest since the last sync
	suspect *uint32                   // the latest before it
	metCopy atomic.Pointer[time.Time]
}

// Open records the database's server. longestTTL is the most that this instance
// gives an entry.
func Open(ctx context.Context, db *database.DB, longestTTL func() time.Duration) (*Registry, error) {
	r := &Registry{db: db, longestTTL: longestTTL}
	if err := r.Sync(ctx); err != nil {
		return nil, fmt.Errorf("record the database's server: %w", err)
	}
	return r, nil
}

// Own returns the origin of the entries that this instance fills.
func (r *Registry) Own() uint32 { return r.own.Load() }

// Accepts reports whether an origin was on record at the last sync.
func (r *Registry) Accepts(origin uint32, age time.Duration) bool {
	if slices.Contains(*r.known.Load(), origin) {
		return true
	}
	// An older entry may be from the server that a restore has replaced. Only a
	// later one shows that another database is in use beside this one.
	if age < time.Since(*r.settled.Load()) {
		r.refused.Store(new(origin))
	}
	return false
}

// Sync follows a change of server, renews its record and reads the others. Call
// it about once a second, from one goroutine.
func (r *Registry) Sync(ctx context.Context) error {
	server, err := r.identify(ctx)
	if err != nil {
		return err
	}
	// Entries bear the former origin until this sync ends, so it is renewed too.
	known, err := r.renew(ctx, server, cmp.Or(r.Own(), server))
	if err != nil {
		return err
	}
	switch before := r.known.Load(); {
	case before != nil && slices.Contains(*before, unnamed) && !slices.Contains(known, unnamed):
		// After an outage, the first release fills before it has renewed its record.
		r.settled.Store(new(time.Now().Add(margin)))
	case before == nil || !slices.Contains(*before, server):
		r.settled.Store(new(time.Now()))
	}
	r.known.Store(&known)
	r.own.Store(server)

	// One sync's grace, for another instance that is renewing a record just now.
	if r.suspect != nil && !slices.Contains(known, *r.suspect) {
		r.metCopy.Store(new(time.Now()))
	}
	r.suspect = r.refused.Swap(nil)
	return nil
}

// MetCopy reports whether an entry from a copy of the database was met within
// the last TTL, or margin if that is longer.
func (r *Registry) MetCopy() bool {
	at := r.metCopy.Load()
	return at != nil && time.Since(*at) < max(r.longestTTL(), margin)
}

// renew sees that the origins in use are on record, and returns all that are.
func (r *Registry) renew(ctx context.Context, inUse ...uint32) (known []uint32, err error) {
	db, now := r.db.WithContext(ctx), r.db.Now()
	var records []record
	if err := db.Where("needed_until > ?", now).Find(&records).Error; err != nil {
		return nil, err
	}
	needed := now.Add(r.longestTTL() + margin)
	for _, origin := range slices.Compact(inUse) {
		if slices.ContainsFunc(records, func(r record) bool { return r.Origin == origin && r.NeededUntil.After(needed) }) {
			continue
		}
		renewed := record{Origin: origin, NeededUntil: needed.Add(margin)}
		if err := db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&renewed).Error; err != nil {
			return nil, err
		}
		if err := db.Where("needed_until < ?", now).Delete(&record{}).Error; err != nil {
			return nil, err
		}
		records = append(records, renewed)
	}
	for _, record := range records {
		known = append(known, record.Origin)
	}
	upgrading, err := settings.FirstReleaseCached(ctx, r.db)
	if upgrading {
		known = append(known, unnamed)
	}
	return known, err
}

// identify returns a hash of what no dump or snapshot carries along. It is never 0.
func (r *Registry) identify(ctx context.Context) (uint32, error) {
	conn, err := r.db.Primary(ctx)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	// Containers may agree in host name and port. The top of UUID_SHORT is the
	// server's id and the second at which it started.
	query, host := "SELECT CONCAT_WS(' ', @@hostname, @@port, UUID_SHORT() >> 24)", ""
	if r.db.IsSQLite() {
		query = "SELECT file FROM pragma_database_list WHERE name = 'main'"
		if host, err = os.Hostname(); err != nil {
			return 0, err
		}
	}
	var server string
	err = conn.QueryRowContext(ctx, query).Scan(&server)
	return crc32.ChecksumIEEE([]byte(host+server)) | 1, err
}
