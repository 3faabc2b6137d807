package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"gorm.io/gorm"
)

// ErrReadOnly means that the server takes no writes. It may be a replica, and
// nothing that an ordinary user may ask says how far it lags.
var ErrReadOnly = errors.New("the database is read-only, so it may be a replica that lags")

// Primary returns a connection whose server has just said that it takes writes,
// so that it has every commit made before the call. The caller closes it.
func (db *DB) Primary(ctx context.Context) (*sql.Conn, error) {
	for {
		conn, err := db.pool.Conn(ctx)
		if err != nil {
			return nil, err
		}
		if err = db.checkWritable(ctx, conn); err == nil {
			return conn, nil
		}
		// Dropping the connections to a demoted primary takes the pool to the new one.
		_ = conn.Raw(func(any) error { return driver.ErrBadConn })
		if !errors.Is(err, ErrReadOnly) || db.pool.Stats().Idle == 0 {
			return nil, err
		}
	}
}

// CheckPrimary returns ErrReadOnly if the pool leads to a read-only server.
func (db *DB) CheckPrimary(ctx context.Context) error {
	conn, err := db.Primary(ctx)
	if err != nil {
		return err
	}
	return conn.Close()
}

// ReadOnly is a MySQL condition that holds on a server that takes no writes.
// Aurora's readers set innodb_read_only.
const ReadOnly = "(CONCAT(@@read_only) NOT IN ('0', 'OFF') OR @@innodb_read_only)"

func (db *DB) checkWritable(ctx context.Context, conn gorm.ConnPool) error {
	if db.IsSQLite() {
		return nil
	}
	var readOnly bool
	err := conn.QueryRowContext(ctx, "SELECT "+ReadOnly).Scan(&readOnly)
	if readOnly {
		return ErrReadOnly
	}
	return err
}
