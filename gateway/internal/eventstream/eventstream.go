// Package eventstream reads and writes AWS event stream frames. The SDK's decoder allocates dozens of times a
// frame, has no size limit, and reports a stream cut inside a frame as a clean end.
package eventstream

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// ContentType marks a response made of frames.
const ContentType = "application/vnd.amazon.eventstream"

const (
	preludeSize = 12
	overhead    = preludeSize + 4
	typeBytes   = 6
	typeString  = 7
)

// fixedSizes are the value sizes of the header types that have one, by type number.
var fixedSizes = [...]int{0, 0, 1, 2, 4, 8, typeBytes: -1, typeString: -1, 8, 16}

// Frame is a decoded frame. Its fields point into the buffer that it was read from.
type Frame struct {
	// MessageType is event, exception or error.
	MessageType []byte
	// Name is the event type, exception type or error code.
	Name []byte
	// Payload is the body, or an error frame's message.
	Payload []byte
}

// Next decodes the frame at the start of data and returns its size, which is zero if more bytes are needed.
func Next(data []byte, limit int) (Frame, int, error) {
	if len(data) < preludeSize {
		return Frame{}, 0, nil
	}
	total, headers := int64(binary.BigEndian.Uint32(data)), int64(binary.BigEndian.Uint32(data[4:]))
	switch {
	case crc32.ChecksumIEEE(data[:8]) != binary.BigEndian.Uint32(data[8:]) || total < overhead+headers:
		return Frame{}, 0, errors.New("a frame's prelude is damaged")
	case total > int64(limit):
		return Frame{}, 0, fmt.Errorf("a frame of %d bytes is over the limit of %d", total, limit)
	case total > int64(len(data)):
		return Frame{}, 0, nil
	case crc32.ChecksumIEEE(data[:total-4]) != binary.BigEndian.Uint32(data[total-4:]):
		return Frame{}, 0, errors.New("a frame fails its checksum")
	}
	frame := Frame{Payload: data[preludeSize+headers : total-4]}
	if !frame.readHeaders(data[preludeSize : preludeSize+headers]) {
		return Frame{}, 0, errors.New("a frame's headers are damaged")
	}
	return frame, int(total), nil
}

func (f *Frame) readHeaders(data []byte) bool {
	for len(data) > 0 {
		nameEnd := 1 + int(data[0])
		if len(data) <= nameEnd || int(data[nameEnd]) >= len(fixedSizes) {
			return false
		}
		name, size := data[1:nameEnd], fixedSizes[data[nameEnd]]
		data = data[nameEnd+1:]
		if size < 0 && len(data) >= 2 {
			size, data = int(binary.BigEndian.Uint16(data)), data[2:]
		}
		if size < 0 || len(data) < size {
			return false
		}
		switch string(name) {
		case ":message-type":
			f.MessageType = data[:size]
		case ":event-type", ":exception-type", ":error-code":
			f.Name = data[:size]
		case ":error-message":
			f.Payload = data[:size]
		}
		data = data[size:]
	}
	return true
}

// AppendEvent appends a frame that carries a JSON event.
func AppendEvent(dst []byte, name, payload string) []byte {
	return appendFrame(dst, "event", ":event-type", name, payload)
}

// AppendException appends a frame that makes AWS clients fail the stream with a typed error.
func AppendException(dst []byte, name, payload string) []byte {
	return appendFrame(dst, "exception", ":exception-type", name, payload)
}

func appendFrame(dst []byte, messageType, nameHeader, name, payload string) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, preludeSize)...)
	dst = appendHeader(dst, nameHeader, name)
	dst = appendHeader(dst, ":content-type", "application/json")
	dst = appendHeader(dst, ":message-type", messageType)
	headers := len(dst) - start - preludeSize
	dst = append(dst, payload...)

	frame := dst[start:]
	binary.BigEndian.PutUint32(frame, uint32(len(frame)+4))
	binary.BigEndian.PutUint32(frame[4:], uint32(headers))
	binary.BigEndian.PutUint32(frame[8:], crc32.ChecksumIEEE(frame[:8]))
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(frame))
}

func appendHeader(dst []byte, name, value string) []byte {
	dst = append(append(append(dst, byte(len(name))), name...), typeString)
	return append(binary.BigEndian.AppendUint16(dst, uint16(len(value))), value...)
}
