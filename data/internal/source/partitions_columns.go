package source

import (
	"errors"
	"slices"
	"strconv"

	"example.com/backtest/data/format"
)

// partitionColumns is the [format.Columns] of a partitioned folder. It holds all the files open.
type partitionColumns struct {
	*partitions
	opened []*partition
	parts  []filePart
}

type filePart struct {
	*partition
	number, rows int
}

// Parts gives a part of -1 rows if the files cannot all be opened, which leaves them to be read by rows.
func (c *partitionColumns) Parts() (rows []int) {
	const mostColumns = 1 << 18 // over all files, each of which keeps its metadata in memory
	if len(c.files)*len(c.header) > mostColumns {
		return []int{-1}
	}
	for i := range c.files {
		file, err := c.openFile(i)
		if err != nil {
			_ = c.close()
			return []int{-1}
		}
		c.opened = append(c.opened, file)
		for number, count := range file.Sheet.Columns.Parts() {
			c.parts, rows = append(c.parts, filePart{file, number, count}), append(rows, count)
		}
	}
	return rows
}

func (c *partitionColumns) Numbers(part, column int, dst []float64, stride int) error {
	p := c.parts[part]
	if own := slices.Index(p.places, column); own >= 0 {
		return p.Sheet.Columns.Numbers(p.number, own, dst, stride)
	}
	key, err := strconv.Atoi(string(p.row[column].Text))
	if err != nil {
		return errors.ErrUnsupported
	}
	for row := range p.rows {
		dst[row*stride] = float64(key)
	}
	return nil
}

func (c *partitionColumns) Codes(part, column int, dst []int32) ([]format.Cell, error) {
	p := c.parts[part]
	if own := slices.Index(p.places, column); own >= 0 {
		return p.Sheet.Columns.Codes(p.number, own, dst)
	}
	clear(dst)
	return []format.Cell{p.row[column]}, nil
}

func (c *partitionColumns) Cells(part, column int, visit func(*format.Cell) error) (err error) {
	p := c.parts[part]
	if own := slices.Index(p.places, column); own >= 0 {
		return p.Sheet.Columns.Cells(p.number, own, visit)
	}
	for row := 0; row < p.rows && err == nil; row++ {
		err = visit(&p.row[column])
	}
	return err
}

func (c *partitionColumns) close() error {
	for _, file := range c.opened {
		file.Close()
	}
	c.opened, c.parts = nil, nil
	return nil
}
