package store

import (
	"context"
	"database/sql"
	"sync"
)

// sqliteWriters are the writing pools of this process, each of one connection.
var sqliteWriters = struct {
	sync.Mutex
	pools map[*sql.DB]bool
}{pools: map[*sql.DB]bool{}}

func addSQLiteWriter(pool *sql.DB) {
	sqliteWriters.Lock()
	defer sqliteWriters.Unlock()
	sqliteWriters.pools[pool] = true
}

// closeWriter closes a pool outside any pause, since SQLite writes as it closes.
func closeWriter(pool *sql.DB) error {
	sqliteWriters.Lock()
	defer sqliteWriters.Unlock()
	delete(sqliteWriters.pools, pool)
	return pool.Close()
}

// BetweenWrites waits until this process holds no SQLite write lock, and lets it take
// none while pause runs. Nobody can take that lock away from a suspended process.
func BetweenWrites(ctx context.Context, pause func()) {
	sqliteWriters.Lock()
	defer sqliteWriters.Unlock()
	for pool := range sqliteWriters.pools {
		// A pool that cannot connect holds no lock.
		if conn, err := pool.Conn(ctx); err == nil {
			defer conn.Close()
		}
	}
	pause()
}
