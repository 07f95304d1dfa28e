package vec

import "math"

// Compound is the logarithm of a long product. It takes a logarithm only when the product nears the
// edge of float64, which is both faster and more accurate than summing logarithms.
// Start from [NewCompound].
type Compound struct{ product, log float64 }

// NewCompound returns the empty product.
func NewCompound() Compound { return Compound{product: 1} }

// Times multiplies the product by a factor that is not negative.
func (c *Compound) Times(factor float64) {
	if next := c.product * factor; next > 1e-200 && next < 1e200 {
		c.product = next
	} else {
		c.fold(factor)
	}
}

//go:noinline
func (c *Compound) fold(factor float64) {
	c.log += math.Log(c.product) + Log(factor)
	c.product = 1
}

// Log returns the logarithm of the product.
func (c *Compound) Log() float64 { return c.log + math.Log(c.product) }

// LogProduct returns the logarithm of the product of some factors.
func LogProduct(factors []float64) float64 {
	c, product := NewCompound(), 1.0
	for _, factor := range factors { // Times, with the product kept in a register
		if next := product * factor; next > 1e-200 && next < 1e200 {
			product = next
		} else {
			c.product = product
			c.fold(factor)
			product = 1
		}
	}
	c.product = product
	return c.Log()
}

// Log is math.Log, but right for subnormal numbers too, which math.Log on amd64 is not.
func Log(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p100) - 100*math.Ln2
	}
	return math.Log(x)
}
