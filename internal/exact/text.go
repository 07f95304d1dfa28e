package exact

import "strconv"

// Append appends the number in full, with at least some decimal places and no more zeros at its end than those take.
func (n Number) Append(dst []byte, places int) []byte {
	if n.long != nil {
		if n.long.Equal(n.long.Round(int32(places))) {
			return append(dst, n.long.StringFixed(int32(places))...)
		}
		return append(dst, n.long.String()...)
	}
	if n.units < 0 {
		dst = append(dst, '-')
	}
	units, shown := magnitude(n.units), n.places
	for shown > places && units%10 == 0 {
		units, shown = units/10, shown-1
	}
	if max(shown, places) == 0 {
		return strconv.AppendUint(dst, units, 10)
	}
	var fraction [mostPlaces]byte
	for i := shown - 1; i >= 0; i-- {
		fraction[i], units = '0'+byte(units%10), units/10
	}
	dst = append(strconv.AppendUint(dst, units, 10), '.')
	dst = append(dst, fraction[:shown]...)
	for range places - shown {
		dst = append(dst, '0')
	}
	return dst
}
