package vec

// Yield lets the runtime pause the caller, which it cannot do in assembly. A loop of nothing but long kernels calls
// it, or it would hold up the collector, and with it Ctrl-C. The check is in the prologue of any function that calls another.
//
//go:noinline
func Yield() { nothing() }

//go:noinline
func nothing() {}
