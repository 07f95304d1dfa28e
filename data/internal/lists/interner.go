package lists

// An Interner numbers keys in the order first seen. It is fastest when they repeat or come in that
// order again, as the dates and assets of a long table do.
type Interner[K comparable] struct {
	Keys  []K
	index map[K]int32
	last  int32
}

// Find returns the number of a key, if it has one.
func (in *Interner[K]) Find(key K) (number int32, known bool) {
	for number = in.last; number <= in.last+1 && int(number) < len(in.Keys); number++ {
		if in.Keys[number] == key {
			in.last = number
			return number, true
		}
	}
	if number, known = in.index[key]; known {
		in.last = number
	}
	return number, known
}

// Number returns the number of a key, which it adds if need be.
func (in *Interner[K]) Number(key K) int32 {
	if number, known := in.Find(key); known {
		return number
	}
	if in.index == nil {
		in.index = map[K]int32{}
	}
	in.last = int32(len(in.Keys))
	in.Keys, in.index[key] = append(in.Keys, key), in.last
	return in.last
}

// NumberText is interner.number without making a string of text that it has seen.
func NumberText(in *Interner[string], text []byte) int32 {
	if number, known := in.Find(string(text)); known {
		return number
	}
	return in.Number(string(text))
}
