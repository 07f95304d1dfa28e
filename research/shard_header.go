package research

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/option"
)

// The files of a stored shard. The header describes it in JSON, and the body holds its numbers in Go's gob encoding.
const (
	HeaderFile = "shard.json"
	BodyFile   = "shard.bin"
)

// formatVersion changes whenever a shard's files, or the meaning of their numbers or specs, do.
const formatVersion = 3

type header struct {
	FormatVersion int    `json:"format_version"`
	Shard         string `json:"shard"`
	BodySHA256    string `json:"body_sha256"`
	MarketSHA256  string `json:"market_sha256"`
	Flags         flags  `json:"flags"`
}

// flags holds everything but the market that a sweep's numbers depend on.
type flags struct {
	Specs     []string           `json:"strategies"`
	Fee       float64            `json:"fee"`
	AssetFees map[string]float64 `json:"fees"`
	FeeFree   []string           `json:"fee_free"`
	Rebalance string             `json:"rebalance"`
	Delay     int                `json:"delay"`
	ScoreFrom int                `json:"score_from_close"`
	Seed      uint64             `json:"seed"`
	RiskFree  float64            `json:"risk_free"`
	Validate  bool               `json:"validate"`
	// Since version 2.
	Benchmark     string             `json:"benchmark"`
	BenchmarkData string             `json:"benchmark_data_sha256,omitempty"`
	RiskFreeData  string             `json:"risk_free_sha256,omitempty"`
	RankBy        string             `json:"rank_by"`
	MaxWeight     float64            `json:"max_weight,omitempty"`
	Limits        []storedLimit      `json:"limits,omitempty"`
	Band          float64            `json:"band,omitempty"`
	MaxTurnover   float64            `json:"max_turnover,omitempty"`
	Members       []storedMembership `json:"members,omitempty"`
	Impact        float64            `json:"impact,omitempty"`
	AUM           float64            `json:"aum,omitempty"`
	Volumes       string             `json:"volumes_sha256,omitempty"`
	Train         string             `json:"train,omitempty"`
	Test          string             `json:"test,omitempty"`
	Expanding     bool               `json:"expanding,omitempty"`
	// Since version 3.
	OpensFor     string             `json:"opens_for,omitempty"`
	Long         *float64           `json:"long,omitempty"`
	Short        float64            `json:"short,omitempty"`
	BorrowFee    float64            `json:"borrow_fee,omitempty"`
	BorrowFees   map[string]float64 `json:"borrow_fees,omitempty"`
	MarginSpread float64            `json:"margin_spread,omitempty"`
	Signals      map[string]string  `json:"signals_sha256,omitempty"`
	Groups       string             `json:"groups_sha256,omitempty"`
}

type storedLimit struct {
	Name   string   `json:"name"`
	Assets []string `json:"assets"`
	Min    float64  `json:"min"`
	Max    float64  `json:"max"`
}

type storedMembership struct {
	Asset string `json:"asset"`
	From  int    `json:"from_close"`
	To    int    `json:"to_close"`
}

// Save writes a shard's two files.
func Save(headerFile, bodyFile io.Writer, e Experiment, part *Part) error {
	sum := sha256.New()
	if err := gob.NewEncoder(io.MultiWriter(bodyFile, sum)).Encode(newBody(e, part)); err != nil {
		return err
	}
	r := e.Rules
	f := flags{
		Specs: e.Specs, Fee: r.Fee, AssetFees: r.AssetFees, FeeFree: r.FeeFree, Rebalance: r.Schedule.String(), Delay: r.Delay,
		ScoreFrom: r.ScoreFrom, Seed: r.Seed, RiskFree: e.RiskFree, Validate: e.Validate,
		Benchmark: part.Benchmark.Label, RankBy: e.RankBy.String(),
		MaxWeight: r.MaxWeight, Band: r.Band, MaxTurnover: r.MaxTurnover, Impact: r.Impact, AUM: r.AUM,
		Train: e.Windows.Train.String(), Test: e.Windows.Test.String(), Expanding: e.Windows.Expanding, OpensFor: e.OpensFor,
		BorrowFee: r.BorrowFee, BorrowFees: r.AssetBorrowFees, MarginSpread: r.MarginSpread,
		Limits:  convert(r.Limits, func(l engine.Limit) storedLimit { return storedLimit(l) }),
		Members: convert(r.Members, func(m engine.Membership) storedMembership { return storedMembership(m) }),
	}
	if r.Exposure != nil {
		f.Long, f.Short = &r.Exposure.Long, r.Exposure.Short
	}
	f.Volumes = extendChecksum("", e.Market.Volumes)
	f.Signals = map[string]string{}
	for _, signal := range e.Market.Signals {
		f.Signals[signal.Name] = extendChecksum(fmt.Sprint(signal.Rows), signal.Scores)
	}
	if e.Market.Groups != nil {
		f.Groups = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", e.Market.Groups)))
	}
	// Any other benchmark follows from the market and the rules, and its checksum would differ between processors.
	if part.Benchmark.Reference {
		f.BenchmarkData = checksum(part.Benchmark.Growth)
	}
	if e.Market.RiskFree != nil {
		f.RiskFreeData = checksum(e.Market.RiskFree)
	}
	encoder := json.NewEncoder(headerFile)
	encoder.SetIndent("", "  ")
	return encoder.Encode(header{formatVersion, part.Shard.String(), hex.EncodeToString(sum.Sum(nil)), fingerprint(e.Market), f})
}

func checksum(series []float64) string {
	encoded, _ := binary.Append(nil, binary.LittleEndian, series) // floats always encode
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

// extendChecksum returns a checksum of some text and some series, or the text itself if there are no series.
func extendChecksum(sum string, all []data.Series) string {
	for _, series := range all {
		sum = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, sum, series.First, checksum(series.Values))))
	}
	return sum
}

// fingerprint identifies a market by its contents, whatever its files were called.
func fingerprint(m *data.Market) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %v %v %v", m.Assets, m.Absences, m.PeriodsPerYear, m.ByCalendar)
	var buffer []byte
	for _, at := range m.Times {
		buffer = binary.LittleEndian.AppendUint64(buffer, uint64(at.UnixMicro()))
	}
	for row := range m.Rows() {
		buffer, _ = binary.Append(buffer, binary.LittleEndian, row) // floats always encode
		sum.Write(buffer)
		buffer = buffer[:0]
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// StoredShard returns which shard a folder holds.
func StoredShard(dir string) (Shard, error) {
	_, shard, err := readHeader(dir)
	return shard, err
}

func readHeader(dir string) (h header, shard Shard, err error) {
	path := filepath.Join(dir, HeaderFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return h, shard, option.Errorf("%s holds no finished shard; run backtest sweep with {Shard} I/N and this {Out}: %w", dir, err)
	}
	err = json.Unmarshal(text, &h)
	if h.FormatVersion > formatVersion {
		return h, shard, fmt.Errorf("%s is in format version %d, and this release reads up to version %d; "+
			"merge with the release that wrote it", path, h.FormatVersion, formatVersion)
	}
	if err == nil {
		shard, err = ParseShard(h.Shard)
	}
	if err != nil || h.FormatVersion < 1 {
		return h, shard, damaged(path)
	}
	return h, shard, nil
}

func damaged(path string) error { return fmt.Errorf("%s is damaged; run its shard again", path) }

// Load reads the folders of all the shards of one sweep. It refuses shards that are missing, repeated or
// damaged, or that come from other data, flags or format versions.
func Load(dirs []string) (Experiment, []*Part, error) {
	headers, shards := make([]header, len(dirs)), make([]Shard, len(dirs))
	for i, dir := range dirs {
		var err error
		if headers[i], shards[i], err = readHeader(dir); err != nil {
			return Experiment{}, nil, err
		}
		if first, own := headers[0].FormatVersion, headers[i].FormatVersion; own != first {
			return Experiment{}, nil, fmt.Errorf("%s is in format version %d and %s in version %d, whose rules differ; "+
				"run the older shards again with this release", dirs[0], first, dir, own)
		}
		if what := headers[i].difference(headers[0]); what != "" {
			return Experiment{}, nil, fmt.Errorf("%s and %s differ in their %s; merge only the shards of one sweep", dirs[0], dir, what)
		}
	}
	if err := checkComplete(shards); err != nil {
		return Experiment{}, nil, err
	}
	e, err := headers[0].experiment()
	if err != nil {
		return e, nil, damaged(filepath.Join(dirs[0], HeaderFile))
	}
	parts := make([]*Part, len(dirs))
	for i, dir := range dirs {
		b, err := readBody(filepath.Join(dir, BodyFile), headers[i].BodySHA256, shards[i])
		if err != nil {
			return e, nil, err
		}
		parts[i] = b.part()
		if b.Market == nil { // only the first shard carries the rest
			continue
		}
		market, marketErr := b.Market.market()
		reading, readingErr := b.Reading.reading()
		e.Market, e.Reading, e.Command = market, reading, b.Command
		if marketErr != nil || readingErr != nil {
			return e, nil, damaged(filepath.Join(dir, BodyFile))
		}
	}
	return e, parts, nil
}

func readBody(path, wantSum string, shard Shard) (b body, err error) {
	encoded, err := os.ReadFile(path)
	if err != nil {
		return b, err
	}
	if sum := sha256.Sum256(encoded); hex.EncodeToString(sum[:]) != wantSum {
		return b, damaged(path)
	}
	err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&b)
	if err != nil || b.Part == nil || b.Part.Shard != shard || (b.Market != nil) != (shard.Index == 1) {
		return b, damaged(path)
	}
	return b, nil
}

// difference names what two shards disagree on, or is empty.
func (h header) difference(other header) string {
	if h.MarketSHA256 != other.MarketSHA256 {
		return "data"
	}
	mine, theirs := reflect.ValueOf(h.Flags), reflect.ValueOf(other.Flags)
	for i := range mine.NumField() {
		if !reflect.DeepEqual(mine.Field(i).Interface(), theirs.Field(i).Interface()) {
			return "flags (" + strings.TrimSuffix(mine.Type().Field(i).Tag.Get("json"), ",omitempty") + ")"
		}
	}
	return ""
}

func (h header) experiment() (Experiment, error) {
	f := h.Flags
	schedule, err := engine.ParseSchedule(f.Rebalance)
	e := Experiment{Specs: f.Specs, OpensFor: f.OpensFor, RiskFree: f.RiskFree, Validate: f.Validate, Rules: engine.Rules{
		Fee: f.Fee, AssetFees: f.AssetFees, FeeFree: f.FeeFree, Schedule: schedule, Delay: f.Delay,
		ScoreFrom: f.ScoreFrom, Seed: f.Seed, RiskFree: f.RiskFree,
		BorrowFee: f.BorrowFee, AssetBorrowFees: f.BorrowFees, MarginSpread: f.MarginSpread,
		MaxWeight: f.MaxWeight, Band: f.Band, MaxTurnover: f.MaxTurnover, Impact: f.Impact, AUM: f.AUM,
		Limits:  convert(f.Limits, func(l storedLimit) engine.Limit { return engine.Limit(l) }),
		Members: convert(f.Members, func(m storedMembership) engine.Membership { return engine.Membership(m) }),
	}}
	if f.Long != nil {
		e.Rules.Exposure = &engine.Exposure{Long: *f.Long, Short: f.Short}
	}
	if h.FormatVersion < formatVersion {
		e.EarlierFormat = h.FormatVersion
	}
	if h.FormatVersion == 1 {
		e.Benchmark = engine.BuyAndHold()
		return e, err
	}
	rankBy, rankErr := ParseRanking(f.RankBy)
	length := func(text string) (l Length, err error) {
		if text != "" {
			l, err = ParseLength(text)
		}
		return l, err
	}
	train, trainErr := length(f.Train)
	test, testErr := length(f.Test)
	e.RankBy = rankBy
	e.Windows = Windows{train, test, f.Expanding}
	return e, errors.Join(err, rankErr, trainErr, testErr)
}
