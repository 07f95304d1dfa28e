package data

// An interner numbers keys in the order first seen. It is fastest when they repeat or come in that
// order again, as the dates and assets of a long table do.
type interner[K comparable] struct {
	keys  []K
	index map[K]int32
	last  int32
}

func (in *interner[K]) find(key K) (number int32, known bool) {
	for number = in.last; number <= in.last+1 && int(number) < len(in.keys); number++ {
		if in.keys[number] == key {
			in.last = number
			return number, true
		}
	}
	if number, known = in.index[key]; known {
		in.last = number
	}
	return number, known
}

func (in *interner[K]) number(key K) int32 {
	if number, known := in.find(key); known {
		return number
	}
	if in.index == nil {
		in.index = map[K]int32{}
	}
	in.last = int32(len(in.keys))
	in.keys, in.index[key] = append(in.keys, key), in.last
	return in.last
}
