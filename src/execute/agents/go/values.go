package probe

import (
	"bytes"
	"errors"
	"math/big"
	"reflect"
	"strings"
	"time"
	"unsafe"
)

const (
	// survey is the operator that changes nothing, and only notes what a value is made of.
	survey    = "survey"
	maxDepth  = 24
	maxValues = 5000
	maxBytes  = 1 << 20
	// A survey reads this many items of a list.
	itemsSurveyed = 8
	// A mutant in a loop must not grow a value without end.
	maxLength = 10000
)

var (
	errorType = reflect.TypeOf((*error)(nil)).Elem()
	errWrong  = errors.New(word)
)

// varier makes wrong values of the same shape as real ones. It copies what it changes.
type varier struct {
	operator string
	traits   map[string]bool
	budget   int
	// The pointers on the way to the current value.
	open map[uintptr]bool
}

func newVarier(operator string) *varier {
	return &varier{operator, map[string]bool{}, maxValues, map[uintptr]bool{}}
}

func copyOf(value reflect.Value) reflect.Value {
	made := reflect.New(value.Type()).Elem()
	made.Set(value)
	return made
}

// fieldOf reaches unexported fields too. The struct must be addressable.
func fieldOf(record reflect.Value, index int) reflect.Value {
	field := record.Field(index)
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

func isOwn(path string) bool {
	for _, module := range modules {
		if path == module || strings.HasPrefix(path, module+"/") {
			return true
		}
	}
	return path == "" || path == "main"
}

func isNil(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Ptr, reflect.Interface, reflect.Func, reflect.Chan:
		return value.IsNil()
	}
	return false
}

// isVast tells a pointer to a huge array, which stands for raw memory.
func isVast(kind reflect.Type) bool {
	return kind.Kind() == reflect.Ptr && kind.Elem().Size() > maxBytes
}

// something makes a value of the type that is not nil.
func something(kind reflect.Type) (reflect.Value, bool) {
	made := reflect.New(kind).Elem()
	if isVast(kind) {
		return made, false
	}
	if kind.Kind() == reflect.Ptr {
		made.Set(reflect.New(kind.Elem()))
		return made, true
	}
	if kind.Kind() == reflect.Func {
		return reflect.MakeFunc(kind, func([]reflect.Value) (results []reflect.Value) {
			for index := 0; index < kind.NumOut(); index++ {
				results = append(results, reflect.Zero(kind.Out(index)))
			}
			return results
		}), true
	}
	for _, candidate := range []interface{}{word, errWrong} {
		if kind.Kind() == reflect.Interface && reflect.TypeOf(candidate).Implements(kind) {
			made.Set(reflect.ValueOf(candidate))
			return made, true
		}
	}
	return made, false
}

// result varies one result of a function.
func (v *varier) result(value reflect.Value) (wrong reflect.Value, changed bool) {
	defer func() {
		// Another goroutine changed it meanwhile, or reflection cannot reach it.
		if recover() != nil {
			v.traits["opaque"], changed = true, false
		}
	}()
	if value.Type() == errorType {
		return v.outcome(value)
	}
	if v.operator == "swallow" && value.Type().Implements(errorType) || v.operator == "empty" && !isScalar(value) {
		return reflect.Zero(value.Type()), !value.IsZero()
	}
	if isNil(value) {
		made, possible := something(value.Type())
		v.traits[map[bool]string{true: "other", false: "opaque"}[possible]] = true
		return made, possible && v.operator == "wrong"
	}
	if value.Type().Implements(errorType) && value.Kind() != reflect.Struct {
		v.traits["error"] = true
	}
	if value.Kind() == reflect.Func {
		v.traits["other"], v.traits["opaque"] = true, true
		return wrongFunction(copyOf(value)), v.operator == "wrong"
	}
	wrong, changed = v.vary(value, 0)
	// A struct with nothing in it is still a result, and can be taken away.
	if len(v.traits) == 0 {
		v.traits["opaque"] = true
	}
	return wrong, changed
}

func (v *varier) outcome(err reflect.Value) (reflect.Value, bool) {
	if err.IsNil() {
		v.traits["success"] = true
		return reflect.ValueOf(&errWrong).Elem(), v.operator == "fail"
	}
	v.traits["error"] = true
	if v.operator == "swallow" {
		return reflect.Zero(errorType), true
	}
	return reflect.ValueOf(&errWrong).Elem(), v.operator == "reword"
}

func wrongFunction(real reflect.Value) reflect.Value {
	return reflect.MakeFunc(real.Type(), func(arguments []reflect.Value) []reflect.Value {
		if real.Type().NumOut() == 0 {
			return nil
		}
		call := real.Call
		if real.Type().IsVariadic() {
			call = real.CallSlice
		}
		results := call(arguments)
		for index, result := range results {
			if wrong, changed := newVarier("wrong").result(result); changed {
				results[index] = wrong
			}
		}
		return results
	})
}

// vary gives a wrong value, which means something only if it also says that it changed.
func (v *varier) vary(value reflect.Value, depth int) (reflect.Value, bool) {
	if v.budget--; v.budget < 0 || depth > maxDepth || isVast(value.Type()) {
		v.traits["opaque"] = true
		return value, false
	}
	if isScalar(value) {
		return v.scalar(value)
	}
	if isNil(value) {
		v.traits["gap"] = true
		made, possible := something(value.Type())
		return made, possible && v.operator == "filled"
	}
	made := reflect.New(value.Type()).Elem()
	switch value.Kind() {
	case reflect.Interface:
		if value.Type() == errorType {
			v.traits["other"] = true
			return reflect.ValueOf(&errWrong).Elem(), v.operator == "wrong"
		}
		wrong, changed := v.vary(value.Elem(), depth+1)
		if changed {
			made.Set(wrong)
		}
		return made, changed
	case reflect.Ptr:
		if v.open[value.Pointer()] {
			return value, false
		}
		v.open[value.Pointer()] = true
		defer delete(v.open, value.Pointer())
		wrong, changed := v.vary(value.Elem(), depth+1)
		if changed {
			made.Set(copyOf(wrong).Addr())
		}
		return made, changed
	case reflect.Struct:
		return v.record(value, depth)
	case reflect.Array:
		made.Set(value)
		return made, v.items(made, depth)
	case reflect.Slice:
		return v.list(value, depth)
	case reflect.Map:
		return v.table(value, depth)
	}
	v.traits["opaque"] = true
	return value, false
}

func (v *varier) record(value reflect.Value, depth int) (reflect.Value, bool) {
	if strings.HasPrefix(value.Type().PkgPath()+"/", "sync/") {
		return value, false
	}
	made := copyOf(value)
	switch known := made.Addr().Interface().(type) {
	case *time.Time:
		v.traits["number"] = true
		shift := map[string]time.Duration{"wrong": 90061001 * time.Millisecond, "longer": 1e5 * time.Hour, "shorter": -1e5 * time.Hour}
		return reflect.ValueOf(known.Add(shift[v.operator])), shift[v.operator] != 0
	case *big.Int:
		v.traits["other"] = true
		return reflect.ValueOf(new(big.Int).Add(known, big.NewInt(1))).Elem(), v.operator == "wrong"
	case *bytes.Buffer:
		v.traits["other"] = true
		return reflect.ValueOf(bytes.NewBufferString(word)).Elem(), v.operator == "wrong"
	}
	changed := false
	for index := 0; index < made.NumField(); index++ {
		// What another module keeps private may be a descriptor or an address.
		if !isOwn(made.Type().Field(index).PkgPath) {
			v.traits["opaque"] = true
		} else if wrong, differs := v.vary(fieldOf(made, index), depth+1); differs {
			fieldOf(made, index).Set(wrong)
			changed = true
		}
	}
	return made, changed
}

// items varies the items of a list in place.
func (v *varier) items(list reflect.Value, depth int) bool {
	changed := false
	for index := 0; index < list.Len() && (v.operator != survey || index < itemsSurveyed); index++ {
		if wrong, differs := v.vary(list.Index(index), depth+1); differs {
			list.Index(index).Set(wrong)
			changed = true
		}
	}
	return changed
}

// filler makes an item for a list or a map that has none to copy.
func filler(kind reflect.Type) reflect.Value {
	made, _ := something(kind)
	if isScalar(made) {
		made, _ = newVarier("wrong").scalar(made)
	}
	return made
}

func (v *varier) list(value reflect.Value, depth int) (reflect.Value, bool) {
	v.traits["list"] = true
	if v.operator == survey {
		return value, v.items(value, depth)
	}
	size := value.Len()
	made := reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, size), value)
	switch {
	case size == 0:
		grows := v.operator == "wrong" || v.operator == "longer"
		return reflect.Append(made, filler(value.Type().Elem())), grows
	case v.operator == "longer" && size < maxLength:
		v.items(made, depth)
		return reflect.Append(made, value.Index(0)), true
	case v.operator == "shorter" && size > 1:
		return made.Slice(0, 1), true
	case v.operator == "reversed" && size > 1:
		for index := 0; index < size; index++ {
			made.Index(index).Set(value.Index(size - 1 - index))
		}
		return made, !reflect.DeepEqual(made.Interface(), value.Interface())
	}
	return made, v.items(made, depth)
}

func (v *varier) table(value reflect.Value, depth int) (reflect.Value, bool) {
	v.traits["list"] = true
	if v.operator == survey {
		// Another goroutine may be writing to it, and to read it then is fatal. So its type has to do.
		if item := filler(value.Type().Elem()); item.Kind() != reflect.Interface {
			v.vary(item, depth+4)
		}
		return value, false
	}
	made := reflect.MakeMap(value.Type())
	changed := false
	for entries := value.MapRange(); entries.Next(); {
		if v.operator == "shorter" && made.Len() == 1 {
			return made, true
		}
		wrong, differs := v.vary(entries.Value(), depth+1)
		if !differs {
			wrong = entries.Value()
		}
		made.SetMapIndex(entries.Key(), wrong)
		changed = changed || differs
	}
	if v.operator == "longer" || v.operator == "wrong" && !changed {
		made.SetMapIndex(filler(value.Type().Key()), filler(value.Type().Elem()))
	}
	return made, changed || made.Len() > value.Len()
}

// spoil makes what a pointer leads to wrong, in place.
func spoil(receiver interface{}) bool {
	pointer := reflect.ValueOf(receiver)
	if pointer.IsNil() {
		return false
	}
	wrong, changed := newVarier("wrong").vary(pointer.Elem(), 0)
	if changed {
		pointer.Elem().Set(wrong)
	}
	return changed
}
