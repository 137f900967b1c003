package main

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	model = "us.anthropic.claude-opus-4-7"
	// agentMaxTokens is what a coding agent asks for.
	agentMaxTokens = 32000
)

// dialect is an API that clients speak.
type dialect struct {
	path   string
	encode func(conversation) ([]byte, error)
	// A whole reply has delta once for each delta, stop, and end if it is a stream.
	delta, stop, end string
}

// compact writes JSON as a JavaScript client does, with no HTML escapes.
func compact[T any](value T) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true))
}

// verify searches rather than parses, as the load shares its cores with what it measures.
func (d dialect) verify(w workload, contentType string, reply []byte) (err error) {
	if contentType == eventStreamType {
		// The floor passes InvokeModel's stream back as it is, whatever it was sent.
		d = messages
		if reply, err = unframe(reply); err != nil {
			return err
		}
	}
	switch deltas := bytes.Count(reply, []byte(d.delta)); {
	case deltas != w.deltas:
		return fmt.Errorf("%d of %d deltas, ending %q", deltas, w.deltas, reply[max(0, len(reply)-160):])
	case !bytes.Contains(reply, []byte(d.stop)):
		return fmt.Errorf("no %s", d.stop)
	case w.stream && !bytes.Contains(reply, []byte(d.end)):
		return fmt.Errorf("no %s", d.end)
	case !w.stream && !jsontext.Value(reply).IsValid():
		return errors.New("the reply is not JSON")
	}
	return nil
}

// unframe checks an event stream's checksums, and joins the events inside.
func unframe(stream []byte) (events []byte, err error) {
	decoder := eventstream.NewDecoder()
	payload := make([]byte, 1024)
	for reader := bytes.NewReader(stream); reader.Len() > 0; {
		frame, err := decoder.Decode(reader, payload)
		if err != nil {
			return nil, err
		}
		_, encoded, _ := bytes.Cut(frame.Payload, []byte(`"bytes":"`))
		encoded, _, _ = bytes.Cut(encoded, []byte(`"`))
		if events, err = base64.StdEncoding.AppendDecode(events, encoded); err != nil {
			return nil, err
		}
	}
	return events, nil
}
