package probe

// This file is left out of a module whose language version has no generics.

type number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Work applies an arithmetic operator or, if this edit is to be made, its opposite.
func Work[T number](mark int, operator byte, a, b T) T {
	edited := At(mark)
	switch {
	case operator == '+' && !edited || operator == '-' && edited:
		return a + b
	case operator == '-' || operator == '+':
		return a - b
	case operator == '*' && !edited || operator == '/' && edited:
		return a * b
	}
	return a / b
}
