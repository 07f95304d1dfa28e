package vec

// Yield lets the runtime pause the caller, which it cannot do inside assembly. A loop of nothing but long kernels must
// call it, or the loop would hold up the garbage collector, and with it Ctrl-C. Go checks for a pause at the start of any
// function that calls another, which is why Yield calls an empty one.
//
//go:noinline
func Yield() { nothing() }

//go:noinline
func nothing() {}
