package reports

// A Drawing says which strategies matter to the user, by their labels. Figures draw those whatever their rank.
type Drawing struct {
	// Always are in every figure. If Only is set, no others are.
	Always []string
	Only   bool
	// Named are left out only of the figures whose lines hide each other.
	Named []string
}
