// Records the values that a test holds. It joins the test's package, so every name in it has a prefix.
package seen

import (
	crucibleJSON "encoding/json"
	crucibleMath "math"
	crucibleOS "os"
	crucibleReflect "reflect"
	crucibleSort "sort"
	crucibleStrconv "strconv"
	crucibleStrings "strings"
	crucibleUTF8 "unicode/utf8"
)

const (
	crucibleJournal   = "JOURNAL"
	crucibleMaxItems  = 8
	crucibleMaxFields = 40
	crucibleMaxDepth  = 4
)

type crucibleSeen map[string]interface{}

var (
	crucibleOther     = crucibleSeen{"is": "other"}
	crucibleErrorType = crucibleReflect.TypeOf((*error)(nil)).Elem()
	cruciblePackage   = crucibleReflect.TypeOf(crucibleSeen{}).PkgPath()
)

// crucibleSaw takes pointers, which keep the declared type of a nil error.
func crucibleSaw(id int, pointers ...interface{}) {
	values := []crucibleSeen{}
	for _, pointer := range pointers {
		values = append(values, crucibleDescribe(crucibleReflect.ValueOf(pointer).Elem(), 0))
	}
	line, _ := crucibleJSON.Marshal(crucibleSeen{"id": id, "values": values})
	if file, err := crucibleOS.OpenFile(crucibleJournal, crucibleOS.O_WRONLY|crucibleOS.O_APPEND, 0); err == nil {
		file.Write(append(line, '\n'))
		file.Close()
	}
}

func crucibleDescribe(value crucibleReflect.Value, depth int) (seen crucibleSeen) {
	defer func() {
		if recover() != nil {
			seen = crucibleOther
		}
	}()
	kind := value.Type()
	if depth > crucibleMaxDepth || kind.PkgPath() == "time" || kind.PkgPath() == "sync" {
		return crucibleOther
	}
	if kind == crucibleErrorType {
		if value.IsNil() {
			return crucibleSeen{"is": "success"}
		}
		return crucibleSeen{"is": "error", "value": value.Interface().(error).Error()}
	}
	if text, ok := crucibleRendered(value); ok {
		return crucibleSeen{"is": "text", "value": text, "type": "string", "isRendered": true}
	}
	switch kind.Kind() {
	case crucibleReflect.Ptr, crucibleReflect.Interface:
		return crucibleBehind(value, depth)
	case crucibleReflect.Slice, crucibleReflect.Array:
		items := []crucibleSeen{}
		for index := 0; index < value.Len() && index < crucibleMaxItems; index++ {
			items = append(items, crucibleDescribe(value.Index(index), depth+1))
		}
		if kind.Elem().Kind() == crucibleReflect.Uint8 && value.Len() > 0 {
			if text := string(value.Bytes()); crucibleUTF8.ValidString(text) && !crucibleStrings.ContainsRune(text, 0) {
				return crucibleSeen{"is": "text", "value": text, "type": "[]byte"}
			}
			return crucibleOther
		}
		return crucibleSeen{"is": "list", "length": value.Len(), "items": items, "type": kind.String()}
	case crucibleReflect.Map:
		return crucibleSeen{"is": "map", "size": value.Len(), "entries": crucibleEntries(value, depth), "type": kind.String()}
	case crucibleReflect.Struct:
		entries := [][]interface{}{}
		for index := 0; index < kind.NumField() && index < crucibleMaxFields; index++ {
			if field := kind.Field(index); field.Name != "_" && (field.PkgPath == "" || field.PkgPath == cruciblePackage) {
				entries = append(entries, []interface{}{field.Name, crucibleDescribe(value.Field(index), depth+1)})
			}
		}
		return crucibleSeen{"is": "object", "entries": entries}
	}
	return crucibleScalar(value)
}

// crucibleRendered gives the text of a named number, of a struct that has no exported field, or of an interface that has one.
func crucibleRendered(value crucibleReflect.Value) (string, bool) {
	kind := value.Type()
	isShown := kind.Kind() >= crucibleReflect.Int && kind.Kind() <= crucibleReflect.Uint64
	if kind.Kind() == crucibleReflect.Struct {
		isShown = true
		for index := 0; index < kind.NumField(); index++ {
			isShown = isShown && kind.Field(index).PkgPath != ""
		}
	}
	isInterface := kind.Kind() == crucibleReflect.Interface
	if isInterface {
		_, isShown = kind.MethodByName("String")
	}
	if !isShown || !value.CanInterface() {
		return "", false
	}
	if value.CanAddr() && !isInterface {
		value = value.Addr()
	}
	stringer, ok := value.Interface().(interface{ String() string })
	if !ok {
		return "", false
	}
	text := stringer.String()
	return text, crucibleUTF8.ValidString(text)
}

// crucibleBehind gives only what a test can reach without a `*` or a type assertion.
func crucibleBehind(value crucibleReflect.Value, depth int) crucibleSeen {
	if value.IsNil() {
		return crucibleSeen{"is": "nothing", "value": "nil"}
	}
	if value.Kind() == crucibleReflect.Interface {
		seen := crucibleScalar(value.Elem())
		if value.Elem().Type().PkgPath() != "" || seen["is"] == "other" {
			return crucibleOther
		}
		seen["boxed"] = true
		return seen
	}
	if value.Elem().Kind() == crucibleReflect.Struct {
		return crucibleDescribe(value.Elem(), depth)
	}
	return crucibleOther
}

func crucibleEntries(value crucibleReflect.Value, depth int) [][]interface{} {
	entries := [][]interface{}{}
	if value.Type().Key().Kind() != crucibleReflect.String {
		return entries
	}
	keys := value.MapKeys()
	crucibleSort.Slice(keys, func(a, b int) bool { return keys[a].String() < keys[b].String() })
	for index := 0; index < len(keys) && index < crucibleMaxFields; index++ {
		entries = append(entries, []interface{}{keys[index].String(), crucibleDescribe(value.MapIndex(keys[index]), depth+1)})
	}
	return entries
}

func crucibleScalar(value crucibleReflect.Value) crucibleSeen {
	seen := func(is string, content interface{}) crucibleSeen {
		return crucibleSeen{"is": is, "value": content, "type": value.Type().String()}
	}
	switch kind := value.Kind(); {
	case value.Type().PkgPath() == "time":
		return crucibleOther
	// A member of an enum that has no text is known only by its number, which would tell a reader nothing.
	case value.Type().PkgPath() != "" && kind >= crucibleReflect.Int && kind <= crucibleReflect.Uint64:
		return crucibleOther
	case kind == crucibleReflect.Bool:
		return seen("boolean", value.Bool())
	case kind == crucibleReflect.String && crucibleUTF8.ValidString(value.String()):
		return seen("text", value.String())
	case kind >= crucibleReflect.Int && kind <= crucibleReflect.Int64:
		return seen("number", crucibleStrconv.FormatInt(value.Int(), 10))
	case kind >= crucibleReflect.Uint && kind <= crucibleReflect.Uint64:
		return seen("number", crucibleStrconv.FormatUint(value.Uint(), 10))
	case kind == crucibleReflect.Float32 || kind == crucibleReflect.Float64:
		if number := value.Float(); !crucibleMath.IsNaN(number) && !crucibleMath.IsInf(number, 0) {
			return seen("number", crucibleStrconv.FormatFloat(number, 'f', -1, value.Type().Bits()))
		}
	}
	return crucibleOther
}
