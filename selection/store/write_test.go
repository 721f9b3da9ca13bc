package store

import (
	"reflect"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// changeEach changes each field of value in turn, at any depth, and calls changed meanwhile.
func changeEach(t *testing.T, path string, value reflect.Value, changed func(path string)) {
	before := reflect.ValueOf(value.Interface())
	switch kind := value.Kind(); {
	case value.Type() == reflect.TypeFor[time.Time]():
		value.Set(reflect.ValueOf(time.Unix(1, 0)))
	case kind == reflect.Struct:
		for field, fieldValue := range value.Fields() {
			changeEach(t, path+"."+field.Name, fieldValue, changed)
		}
		return
	case kind == reflect.Array:
		changeEach(t, path, value.Index(0), changed)
		return
	case kind == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
	case kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
	case kind == reflect.String:
		value.SetString("x")
	case kind == reflect.Bool:
		value.SetBool(true)
	case reflect.TypeFor[int]().ConvertibleTo(value.Type()):
		value.Set(reflect.ValueOf(1).Convert(value.Type()))
	default:
		t.Fatalf("teach this test to change %s, a %s", path, kind)
	}
	changed(path)
	value.Set(before)
}

func TestWorkingAheadComparesEveryFieldThatItWrote(t *testing.T) {
	newLedger := func() *selection.Ledger {
		ledger := selection.NewLedger(selection.Round{}, 1)
		ledger.Records["S"], ledger.RecordsBefore["S"], ledger.Entries = new(selection.Record), selection.Record{}, make([]selection.Entry, 1)
		return ledger
	}
	written, again := studentWritesOf(newLedger()), newLedger()
	expectDifference := func(path string) {
		if studentWritesOf(again).equal(written) {
			t.Errorf("a change of %s goes unseen", path)
		}
	}
	changeEach(t, "Record", reflect.ValueOf(again.Records["S"]).Elem(), expectDifference)
	changeEach(t, "Entry", reflect.ValueOf(&again.Entries[0]).Elem(), expectDifference)
	if !studentWritesOf(again).equal(written) {
		t.Error("the same writes differ")
	}
}
