package profile

import (
	"context"
	"database/sql"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/selection/store"
)

// Tables are the results of both queries at one moment.
type Tables struct {
	// Database names it, without its password.
	Database string
	Teachers []Teacher
	// Seats has an entry for each row that names a teacher, repeats included.
	Seats []Seat
	// HasCounter is whether the teachers query gives held or remain.
	HasCounter bool
}

// A Teacher is a row of the teachers query.
type Teacher struct {
	Row
	Capacity int
	// Held counts the teacher's rows in Seats. Remain is what the system's own counter says is left, or the truth if it has none.
	Held, Remain int
}

// A Seat is a row of the selections query.
type Seat struct{ StudentID, TeacherID string }

func (p *Profile) open(ctx context.Context, writable bool) (*store.Foreign, error) {
	dbURL, err := p.database.Expand(envValues{p})
	if err != nil {
		return nil, err
	}
	if store.IsSQLitePath(dbURL) {
		dbURL = p.beside(dbURL)
	}
	db, err := store.OpenForeign(ctx, dbURL, writable)
	if err != nil {
		return nil, p.databaseAt.Errorf("database: %w", err)
	}
	return db, nil
}

// Read runs both queries on one snapshot, over a connection that cannot write.
func (p *Profile) Read(ctx context.Context) (*Tables, error) {
	db, err := p.open(ctx, false)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, p.databaseAt.Errorf("database: %w", err)
	}
	defer tx.Rollback()
	teachers, err := query(ctx, tx, "teachers", p.TeachersQuery, "teacher_id", "capacity")
	if err != nil {
		return nil, err
	}
	selections, err := query(ctx, tx, "selections", p.SelectionsQuery, "student_id", "teacher_id")
	if err != nil {
		return nil, err
	}
	t := &Tables{Database: db.String()}
	if t.Seats, err = p.seatsIn(selections); err != nil {
		return nil, err
	}
	return t, p.addTeachers(t, teachers)
}

// query returns each row with its values as text. NULL is empty.
func query(ctx context.Context, tx *sql.Tx, key string, statement Statement, needed ...string) (all []Row, err error) {
	failed := func(err error) error { return statement.Errorf("the %s query failed: %w", key, err) }
	rows, err := tx.QueryContext(ctx, statement.Text)
	if err != nil {
		return nil, failed(err)
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return nil, failed(err)
	}
	cells, into := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range columns {
		columns[i], into[i] = strings.ToLower(columns[i]), &cells[i]
	}
	for _, name := range needed {
		if i := slices.Index(columns, name); i < 0 || slices.Contains(columns[i+1:], name) {
			return nil, statement.Errorf("the %s query must give one column %s, but gives %q; name it with AS", key, name, columns)
		}
	}
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return nil, failed(err)
		}
		row := make(Row, len(columns)+1)
		for i, name := range columns {
			row[name] = strings.TrimSpace(cells[i].String)
		}
		all = append(all, row)
	}
	if err := rows.Err(); err != nil {
		return nil, failed(err)
	}
	return all, nil
}

// seatsIn skips rows with no teacher, which a table of all students has.
func (p *Profile) seatsIn(selections []Row) (seats []Seat, _ error) {
	for _, row := range selections {
		switch seat := (Seat{row["student_id"], row["teacher_id"]}); {
		case seat.TeacherID == "":
		case seat.StudentID == "":
			return nil, p.SelectionsQuery.Errorf("the selections query gives teacher %q a row with no student_id", seat.TeacherID)
		default:
			seats = append(seats, seat)
		}
	}
	return seats, nil
}

func (p *Profile) addTeachers(t *Tables, rows []Row) error {
	if len(rows) == 0 {
		return p.TeachersQuery.Errorf("the teachers query gives no rows")
	}
	held, seen := map[string]int{}, map[string]bool{}
	for _, seat := range t.Seats {
		held[seat.TeacherID]++
	}
	for _, row := range rows {
		if row["id"] = row["teacher_id"]; row.ID() == "" || seen[row.ID()] {
			return p.TeachersQuery.Errorf("the teachers query gives the teacher_id %q, which is empty or repeated", row.ID())
		}
		teacher, err := p.teacher(row, held[row.ID()])
		if err != nil {
			return err
		}
		t.Teachers, seen[row.ID()] = append(t.Teachers, teacher), true
	}
	_, hasHeld := rows[0]["held"]
	_, hasRemain := rows[0]["remain"]
	t.HasCounter = hasHeld || hasRemain
	return nil
}

func (p *Profile) teacher(row Row, held int) (Teacher, error) {
	numbers := map[string]int{}
	for _, column := range []string{"capacity", "held", "remain"} {
		text, given := row[column]
		if !given {
			continue
		}
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 || column == "capacity" && n < 0 {
			return Teacher{}, p.TeachersQuery.Errorf("the %s of teacher %q is %q, which is no count of seats; COALESCE gives NULL a value", column, row.ID(), text)
		}
		numbers[column] = int(n)
	}
	t := Teacher{Row: row, Capacity: numbers["capacity"], Held: held, Remain: numbers["capacity"] - held}
	// Of two counters, one that is wrong is kept.
	if remain, given := numbers["remain"]; given && remain != t.Remain {
		t.Remain = remain
	} else if counted, given := numbers["held"]; given {
		t.Remain = t.Capacity - counted
	}
	return t, nil
}
