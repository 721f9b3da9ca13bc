package store

// Key is a unique key that an invariant rests on.
type Key struct{ Table, Column string }

// The keys behind "one seat per student" and "one effect per token".
var (
	RecordKey = Key{"choose_record", "student_id"}
	TokenKey  = Key{"journal", "token"}
)

func (k Key) String() string { return k.Table + "(" + k.Column + ")" }

func (k Key) index() string { return k.Table + "_" + k.Column + "_key" }

// MissingKeys lists the keys for which no unique index exists, under any name.
func (snap *Snapshot) MissingKeys() ([]Key, error) {
	var missing []Key
	for _, key := range []Key{RecordKey, TokenKey} {
		names, err := snap.uniqueIndexes(key)
		if err != nil {
			return nil, err
		}
		if len(names) == 0 {
			missing = append(missing, key)
		}
	}
	return missing, nil
}

func (snap *Snapshot) uniqueIndexes(key Key) ([]string, error) {
	if snap.mysql {
		return column[string](snap, `SELECT index_name FROM information_schema.statistics
			WHERE table_schema = DATABASE() AND table_name = ? AND non_unique = 0
			GROUP BY index_name HAVING COUNT(*) = 1 AND MAX(column_name) = ?`, key.Table, key.Column)
	}
	return column[string](snap, `SELECT l.name FROM pragma_index_list(?) l, pragma_index_info(l.name) i
		WHERE l."unique" AND NOT l.partial GROUP BY l.name HAVING COUNT(*) = 1 AND MAX(i.name) = ?`, key.Table, key.Column)
}
