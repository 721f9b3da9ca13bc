package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Server is a running select-serve, as it last described itself.
type Server struct {
	ID       string             `json:"id"`
	Host     string             `json:"host"`
	Address  string             `json:"address"`
	Strategy selection.Strategy `json:"strategy"`
	HasRedis bool               `json:"redis"`
}

// Announce lists a server as running until expires, and forgets those long gone.
func (s *Store) Announce(ctx context.Context, server Server, expires time.Time) error {
	return s.transact(ctx, s.decisions, nil, func(tx *Tx) error {
		if _, err := tx.exec("DELETE FROM server WHERE id = ? OR expires < ?", server.ID, micros(expires.Add(-time.Hour))); err != nil {
			return err
		}
		_, err := tx.exec("INSERT INTO server (id, host, address, strategy, has_redis, expires) VALUES (?, ?, ?, ?, ?, ?)",
			server.ID, server.Host, server.Address, string(server.Strategy), server.HasRedis, micros(expires))
		return err
	})
}

// Servers lists the servers that are running at now.
func (s *Store) Servers(ctx context.Context, now time.Time) ([]Server, error) {
	return collect(s.on(ctx, s.reads), func(rows *sql.Rows, v *Server) error {
		return rows.Scan(&v.ID, &v.Host, &v.Address, &v.Strategy, &v.HasRedis)
	}, "SELECT id, host, address, strategy, has_redis FROM server WHERE expires > ? ORDER BY host, address", micros(now))
}
