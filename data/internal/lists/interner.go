package lists

// An Interner numbers keys in the order first seen. It is fastest when a key is followed by the one that
// followed it last time, as the dates and assets of a long table are, whichever of them it is sorted by.
type Interner[K comparable] struct {
	Keys  []K
	index map[K]int32
	next  []int32 // the number that followed each
	last  int32
}

// Find returns the number of a key, if it has one.
func (in *Interner[K]) Find(key K) (number int32, known bool) {
	if len(in.Keys) == 0 {
		return 0, false
	}
	number = in.next[in.last]
	if in.Keys[number] != key {
		number, known = in.index[key]
		if !known {
			return 0, false
		}
		in.next[in.last] = number
	}
	in.last = number
	return number, true
}

// Number returns the number of a key, which it adds if need be.
func (in *Interner[K]) Number(key K) int32 {
	if number, known := in.Find(key); known {
		return number
	}
	in.Reserve(0)
	number := int32(len(in.Keys))
	in.Keys = append(in.Keys, key)
	in.next = append(in.next, number)
	in.index[key] = number
	in.next[in.last], in.last = number, number
	return number
}

// Reserve makes room for so many keys in an interner that has none yet.
func (in *Interner[K]) Reserve(count int) {
	if in.index == nil {
		in.Keys = make([]K, 0, count)
		in.next = make([]int32, 0, count)
		in.index = make(map[K]int32, count)
	}
}

// FindText is [Interner.Find] for bytes.
func FindText(in *Interner[string], text []byte) (number int32, known bool) {
	if len(in.Keys) > 0 {
		number = in.next[in.last]
		if in.Keys[number] == string(text) {
			in.last = number
			return number, true
		}
	}
	return in.Find(string(text))
}

// NumberText is [Interner.Number] without making a string of text that it has seen.
func NumberText(in *Interner[string], text []byte) int32 {
	if number, known := FindText(in, text); known {
		return number
	}
	return in.Number(string(text))
}
