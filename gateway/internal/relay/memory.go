package relay

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/admission"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

const (
	// claimStep is what a reply may hold as part of its request's claim, and the step in which its own claim moves.
	claimStep = 32 << 10
	// A frame longer than usualFrames is held frameCopies times: in a buffer that doubles, decoded, and on its way out.
	usualFrames = 32 << 10
	frameCopies = 5
)

// streamMemory keeps a stream's claim in step with what it holds. Most streams never need one.
type streamMemory struct {
	claim *admission.Claim
	// translation is nil if frames are passed on as they are.
	translation       *hub.Translation
	buffered, claimed int64
}

// arrived accounts for the bytes that wait to be decoded.
func (m *streamMemory) arrived(buffered int) error {
	m.buffered = frameCopies * int64(max(buffered-usualFrames, 0))
	return m.cover(0)
}

// translating accounts for a frame before it is parsed.
func (m *streamMemory) translating(frame hub.Frame) error {
	const shortFrame = 1 << 10
	if m.translation == nil || len(frame.Data) <= shortFrame {
		return nil
	}
	return m.cover(admission.ReplyTranslationCost(frame.Data))
}

func (m *streamMemory) cover(passing int64) error {
	need := m.buffered + passing
	if m.translation != nil {
		need += m.translation.Held
	}
	need -= need % claimStep
	if need == m.claimed {
		return nil
	}
	m.claimed = need
	return m.claim.Resize(need)
}
