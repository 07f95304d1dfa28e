package external

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"
	"time"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies"
)

// A Client is the program that started this one, and that has strategies of its own: the Python package.
// It reads frames, each a kind, a strategy's number and a length, as three uint32, and then that many bytes.
// It answers a close with a uint32 count and that many weights, or with noTrade, or with failed and then the length and the text
// of an arithmetic error. Numbers are little-endian.
// The protocol is private to a release, which ships both ends.
type Client struct {
	mu      sync.Mutex
	out     io.Writer
	in      *bufio.Reader
	started uint32
}

// The kinds of frame, by what they hold.
const (
	outputFrame   = iota // text for standard output
	resultFrame          // the labels' specs and a job's result as JSON
	progressFrame        // a line of progress, or nothing to clear it
	startFrame           // the name, the parameters, the data set and the signals' names as JSON
	assetsFrame          // the listed assets' names as JSON
	historyFrame         // their relatives as far back as a new one has a past, a row for each period
	closeFrame           // the relatives, holdings, last target, volumes and each signal; then the date as text
	endFrame
)

const (
	noTrade = math.MaxUint32 - iota
	failed
)

// NewClient returns the client at the other end of two streams.
func NewClient(in io.Reader, out io.Writer) *Client {
	return &Client{in: bufio.NewReader(in), out: out}
}

func appendFrame(frames []byte, kind, strategy uint32, payload []byte) []byte {
	for _, word := range [...]uint32{kind, strategy, uint32(len(payload))} {
		frames = binary.LittleEndian.AppendUint32(frames, word)
	}
	return append(frames, payload...)
}

func (c *Client) send(kind, strategy uint32, payload []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := c.out.Write(appendFrame(nil, kind, strategy, payload))
	return err
}

// Write sends text for standard output.
func (c *Client) Write(text []byte) (int, error) { return len(text), c.send(outputFrame, 0, text) }

// SendProgress sends a line of progress. If the client has gone, the next exchange reports it.
func (c *Client) SendProgress(line string) { _ = c.send(progressFrame, 0, []byte(line)) }

// SendResult sends the spec that each label stands for, and a job's result, which may be nil.
func (c *Client) SendResult(specs map[string]string, result json.Marshaler) error {
	encoded, err := json.Marshal(struct {
		Specs  map[string]string `json:"specs"`
		Result json.Marshaler    `json:"result"`
	}{specs, result})
	if err != nil {
		return err
	}
	return c.send(resultFrame, 0, encoded)
}

// Definition declares the client's strategy of a name.
func (c *Client) Definition(name string) strategies.Definition {
	return define(name, func(u *engine.Universe, parameters json.RawMessage) (engine.Strategy, error) {
		c.mu.Lock()
		c.started++
		s := &remote{client: c, number: c.started, universe: u, signals: u.Signals(), changed: true}
		c.mu.Unlock()
		start, err := json.Marshal(struct {
			Name       string          `json:"name"`
			Parameters json.RawMessage `json:"parameters"`
			DataSet    string          `json:"dataset"`
			Signals    []string        `json:"signals,omitempty"`
		}{name, parameters, u.DataSet(), s.signals})
		if err != nil {
			return nil, err
		}
		s.frames = appendFrame(nil, startFrame, s.number, start)
		s.trackPrevious()
		u.TrackAges(&s.ages)
		u.OnChange(func() { s.changed = true })
		return s, nil
	})
}

// A remote is one run of a client's strategy.
type remote struct {
	client   *Client
	number   uint32
	universe *engine.Universe
	signals  []string
	changed  bool
	// ages is 0 for an asset whose past the client has.
	ages, previous, weights []float64
	frames, payload         []byte
}

// trackPrevious starts the last target at equal weights of the run's net exposure, and keeps it a portfolio of the
// run's terms as assets come and go.
func (s *remote) trackPrevious() {
	u := s.universe
	set := u.Signed()
	if set == nil {
		u.TrackWeights(&s.previous)
		return
	}
	// An equal shift of every weight restores the net exposure, and makes neither side larger than it was.
	restoreNet := func() {
		shift := (u.Exposure().Net() - vec.Sum(s.previous)) / float64(len(s.previous))
		for i := range s.previous {
			s.previous[i] += shift
		}
	}
	u.TrackValues(&s.previous, 0)
	restoreNet()
	u.OnChange(func() {
		if !set.AnyNet {
			restoreNet()
		}
		s.leaveRestInCash()
	})
	s.leaveRestInCash()
}

// leaveRestInCash gives the asset CASH, if there is one, what the last target's other weights leave.
func (s *remote) leaveRestInCash() {
	i := s.universe.Cash()
	if i < 0 {
		return
	}
	if rest := 1 - vec.Sum(s.previous); math.Abs(rest) > engine.Rounding {
		s.previous[i] += rest
	}
}

func (*remote) Observe(*engine.Period) {}

func (s *remote) Close() error {
	_ = s.client.send(endFrame, s.number, nil) // if the client has gone, an earlier exchange has reported it
	return nil
}

func appendFloats(dst []byte, values []float64) []byte {
	for _, value := range values {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(value))
	}
	return dst
}

func (s *remote) Target(c *engine.Close) ([]float64, error) {
	if s.changed {
		s.frames = appendFrame(s.frames, assetsFrame, s.number, encodeAssets(s.universe))
		s.frames = appendFrame(s.frames, historyFrame, s.number, appendFloats(nil, c.Past(int(slices.Max(s.ages)))))
		clear(s.ages)
		s.changed = false
	}
	relatives := c.Past(1)
	if c.Number == 0 {
		relatives = s.previous // there are no relatives at the first close, but the frame needs values of that length
	}
	s.payload = appendFloats(appendFloats(appendFloats(s.payload[:0], relatives), c.Held()), s.previous)
	s.payload = appendFloats(s.payload, c.Volumes())
	for _, name := range s.signals {
		s.payload = appendFloats(s.payload, c.Signal(name))
	}
	s.payload = append(s.payload, c.Date()...)
	s.frames = appendFrame(s.frames, closeFrame, s.number, s.payload)
	trades, err := s.exchange()
	if err != nil || !trades {
		return nil, err
	}
	if err := admit(s.weights, s.universe); err != nil {
		return nil, err
	}
	copy(s.previous, s.weights)
	s.leaveRestInCash()
	return s.weights, nil
}

// exchange sends the frames, and reads the answer into weights.
func (s *remote) exchange() (trades bool, err error) {
	c := s.client
	c.mu.Lock()
	defer c.mu.Unlock()
	began := time.Now() // the client answers one strategy at a time, and the wait for that turn does not count
	defer func() { s.universe.AddTime(time.Since(began)) }()
	if _, err := c.out.Write(s.frames); err != nil {
		return false, err
	}
	s.frames, s.weights = s.frames[:0], s.weights[:0]
	word := s.payload[:8]
	if _, err := io.ReadFull(c.in, word[:4]); err != nil {
		return false, err
	}
	count := binary.LittleEndian.Uint32(word)
	if count == failed {
		return false, c.readFailure()
	}
	for i := uint32(0); i < count && count != noTrade && err == nil; i++ {
		_, err = io.ReadFull(c.in, word)
		s.weights = append(s.weights, math.Float64frombits(binary.LittleEndian.Uint64(word)))
	}
	return count != noTrade, err
}

// readFailure reads the rest of an answer that began with failed.
func (c *Client) readFailure() error {
	var length uint32
	if err := binary.Read(c.in, binary.LittleEndian, &length); err != nil {
		return err
	}
	reason := make([]byte, length)
	if _, err := io.ReadFull(c.in, reason); err != nil {
		return err
	}
	return fmt.Errorf("%w: %s", engine.ErrArithmetic, reason)
}
