package probe

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"strings"
)

const (
	word       = "crucible"
	maxPreview = 60
)

func isScalar(value reflect.Value) bool {
	return value.Kind() <= reflect.Complex128 || value.Kind() == reflect.String
}

// isRooted says whether text, as a path, could lead out of the working folder.
func isRooted(text string) bool {
	return text != "" && strings.ContainsRune(`/\.~`, rune(text[0])) || len(text) > 1 && text[1] == ':'
}

func wrongText(operator, text string) string {
	letters := []rune(text)
	wrong := text
	switch {
	case operator == "wrong" && text == word:
		return "mutant"
	case operator == "wrong":
		return word
	case operator == "longer" && len(text) < maxLength:
		wrong = "X" + text + text + " " + word
	case operator == "shorter" && text != "":
		wrong = string(letters[0])
	case operator == "empty":
		wrong = ""
	case operator == "reversed":
		for left, right := 0, len(letters)-1; left < right; left, right = left+1, right-1 {
			letters[left], letters[right] = letters[right], letters[left]
		}
		wrong = string(letters)
	}
	// A test may remove the folder that it is given, which must never become `/`.
	if isRooted(wrong) || wrong == "" && isRooted(text) {
		return text
	}
	return wrong
}

func wrongNumber(operator string, number float64, whole bool) float64 {
	switch {
	case operator == "wrong" && !(math.Abs(number) < 1<<53):
		return 1
	case operator == "wrong":
		return number + math.Copysign(1, number)
	case operator == "longer" && number == 0:
		return 1000
	case operator == "longer":
		return number * 1000
	case operator == "shorter" && whole && number != 0:
		return math.Copysign(1, number)
	case operator == "shorter":
		return number / 1000
	case operator == "negative":
		// Never -1, which as a process id means every process.
		return -number - math.Copysign(2, number)
	case operator == "empty":
		return 0
	}
	return number
}

// wrongWhole stays within the range of the type, so that nothing wraps round to zero.
func wrongWhole(operator string, number, least, most float64) float64 {
	wrong := math.Max(least, math.Min(most, wrongNumber(operator, number, true)))
	if operator == "wrong" && wrong == number {
		return number - math.Copysign(1, number)
	}
	return wrong
}

func (v *varier) scalar(value reflect.Value) (reflect.Value, bool) {
	made := copyOf(value)
	kind := value.Kind()
	switch {
	case kind == reflect.String:
		v.traits["text"] = true
		v.traits["path"] = v.traits["path"] || filepath.IsAbs(value.String())
		made.SetString(wrongText(v.operator, value.String()))
		return made, made.String() != value.String()
	case kind == reflect.Bool:
		v.traits["flag"] = true
		made.SetBool(!value.Bool())
		return made, v.operator == "wrong"
	case kind == reflect.Uintptr:
		v.traits["opaque"] = true
		return value, false
	}
	v.traits["number"] = true
	span := math.Ldexp(1, int(math.Min(62, float64(value.Type().Bits()))))
	if !strings.Contains(" wrong longer shorter negative empty ", " "+v.operator+" ") {
		return value, false
	}
	switch {
	case kind <= reflect.Int64:
		made.SetInt(int64(wrongWhole(v.operator, float64(value.Int()), -span/2, span/2-1)))
	case kind <= reflect.Uint64:
		made.SetUint(uint64(wrongWhole(v.operator, float64(value.Uint()), 0, span-1)))
	case kind <= reflect.Float64:
		made.SetFloat(wrongNumber(v.operator, value.Float(), false))
	default:
		made.SetComplex(complex(wrongNumber(v.operator, real(value.Complex()), false), imag(value.Complex())))
	}
	return made, made.Interface() != value.Interface()
}

// sketch runs none of the project's methods, which may not cope with a wrong value.
func sketch(value reflect.Value, depth int) string {
	kind := value.Kind()
	switch {
	case isNil(value) || (kind == reflect.Slice || kind == reflect.Map) && value.IsNil():
		return "nil"
	case kind == reflect.String:
		return fmt.Sprintf("%q", value.String())
	case kind == reflect.Bool:
		return fmt.Sprint(value.Bool())
	case kind <= reflect.Int64:
		return fmt.Sprint(value.Int())
	case kind <= reflect.Uintptr:
		return fmt.Sprint(value.Uint())
	case kind <= reflect.Float64:
		return fmt.Sprint(value.Float())
	case depth > 3:
		return "…"
	case kind == reflect.Interface:
		return sketch(value.Elem(), depth)
	case kind == reflect.Ptr:
		return "&" + sketch(value.Elem(), depth+1)
	}
	var parts []string
	switch kind {
	case reflect.Struct:
		for index := 0; index < value.NumField() && index < 8; index++ {
			parts = append(parts, value.Type().Field(index).Name+": "+sketch(value.Field(index), depth+1))
		}
	case reflect.Slice, reflect.Array:
		for index := 0; index < value.Len() && index < maxPreview; index++ {
			parts = append(parts, sketch(value.Index(index), depth+1))
		}
	case reflect.Map:
		for entries := value.MapRange(); len(parts) < 8 && entries.Next(); {
			parts = append(parts, sketch(entries.Key(), depth+1)+": "+sketch(entries.Value(), depth+1))
		}
	default:
		return value.Type().String()
	}
	return value.Type().Name() + "{" + strings.Join(parts, ", ") + "}"
}

func preview(value reflect.Value) string {
	if value.Type() == errorType && !value.IsNil() {
		if value.Interface() == interface{}(errWrong) {
			return "an unrelated error"
		}
		return "its error"
	}
	letters := []rune(strings.Replace(sketch(value, 0), "`", "'", -1))
	if len(letters) > maxPreview {
		letters = append(letters[:maxPreview], '…')
	}
	return "`" + string(letters) + "`"
}

func describe(wrong, real reflect.Value) string {
	if preview(wrong) == preview(real) {
		return "returned a wrong value"
	}
	return "returned " + preview(wrong) + " instead of " + preview(real)
}
