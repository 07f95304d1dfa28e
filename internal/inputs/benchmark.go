package inputs

import (
	"context"

	"example.com/backtest/data"
)

// ReadIndex reads an index that is never traded. The name picks one if the file holds several.
func (in *Inputs) ReadIndex(ctx context.Context, path, name string) (*data.Reference, error) {
	index, reading, err := data.LoadReference(ctx, path, name, in.Market, in.options())
	if err != nil {
		return nil, err
	}
	in.console.Note(reading.Lines()[0])
	in.Reading.Inputs = append(in.Reading.Inputs, reading.Inputs...)
	return index, nil
}

// LeftOutAsset returns the relatives of an asset that the data have and the market does not, or nil if there is none.
// Either the asset is never a member, or the options left it out and the request's SetAside named it.
func (in *Inputs) LeftOutAsset(name string) (*data.Reference, error) {
	if in.unfiltered != nil {
		if column, found := in.unfiltered.Find(name); found {
			only := in.unfiltered.Keep([]int{column})
			return &data.Reference{Name: only.Assets[0], Relatives: only.Dense().RawMatrix().Data}, nil
		}
	}
	return in.Reading.SetAside(in.Market, in.Rules.ScoreFrom)
}
