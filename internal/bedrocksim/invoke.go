package bedrocksim

import (
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	headerLatency = "X-Amzn-Bedrock-PerformanceConfig-Latency"
	headerTier    = "X-Amzn-Bedrock-Service-Tier"
)

var headerValues = []struct {
	name    string
	allowed []string
}{
	{"X-Amzn-Bedrock-Trace", []string{"ENABLED", "DISABLED", "ENABLED_FULL"}},
	{headerLatency, []string{"standard", "optimized"}},
	{headerTier, []string{"priority", "default", "flex", "reserved"}},
}

func checkInvokeHeaders(h http.Header) *apiError {
	if mediaType, _, _ := mime.ParseMediaType(h.Get("Content-Type")); h.Get("Content-Type") != "" && mediaType != "application/json" {
		return invalid("The provided Content Type is invalid or not supported for this model")
	}
	if (h.Get("X-Amzn-Bedrock-GuardrailIdentifier") == "") != (h.Get("X-Amzn-Bedrock-GuardrailVersion") == "") {
		return invalid("GuardrailIdentifier and GuardrailVersion must be specified together.")
	}
	for _, rule := range headerValues {
		if value := h.Get(rule.name); value != "" && !slices.Contains(rule.allowed, value) {
			return invalid("1 validation error detected: Value '%s' at '%s' failed to satisfy constraint: Member must satisfy enum value set: [%s]",
				value, rule.name, strings.Join(rule.allowed, ", "))
		}
	}
	return nil
}

func (s *Simulator) answerInvoke(x *exchange) (*reply, *apiError) {
	if err := checkInvokeHeaders(x.r.Header); err != nil {
		return nil, err
	}
	m, err := s.resolveModel(x.r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	c, err := parseInvoke(m, s.options.Doubtful, x.body)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{headerLatency, headerTier} {
		if value := x.r.Header.Get(name); value != "" {
			x.w.Header().Set(name, value)
		}
	}
	return s.answer(c)
}

// invoke serves InvokeModel.
func (s *Simulator) invoke(x *exchange) *apiError {
	r, err := s.answerInvoke(x)
	if err != nil {
		return err
	}
	if !x.pause(time.Duration(r.deltas) * r.delay) {
		return nil
	}
	body := renderMessage(r)
	switch r.fault {
	case FaultException:
		return errInternal
	case FaultErrorEvent:
		return errUnavailable
	case FaultStall:
		x.stall()
	case FaultCut:
		x.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		x.begin(http.StatusOK, "application/json")
		x.cut(body)
	case FaultEOF:
		x.sendJSON(http.StatusOK, body[:len(body)/2])
	default:
		x.w.Header().Set("X-Amzn-Bedrock-Invocation-Latency", strconv.FormatInt(x.elapsedMillis(), 10))
		x.w.Header().Set("X-Amzn-Bedrock-Input-Token-Count", strconv.FormatInt(r.inputTokens, 10))
		x.w.Header().Set("X-Amzn-Bedrock-Output-Token-Count", strconv.FormatInt(r.outputTokens, 10))
		x.sendJSON(http.StatusOK, body)
	}
	return nil
}

// invokeStream serves InvokeModelWithResponseStream.
func (s *Simulator) invokeStream(x *exchange) *apiError {
	r, err := s.answerInvoke(x)
	if err != nil {
		return err
	}
	s.journal.addOpenStreams(1)
	defer s.journal.addOpenStreams(-1)
	x.w.Header().Set("X-Amzn-Bedrock-Content-Type", "application/json")
	x.begin(http.StatusOK, "application/vnd.amazon.eventstream")
	firstByte := x.elapsedMillis()
	for e := range renderEvents(r) {
		if e.output && !x.pause(r.delay) || !x.send(chunkFrame(e.data)) {
			return nil
		}
		if e.output && r.fault != "" {
			interruptStream(x, r.fault, e)
			return nil
		}
	}
	x.send(chunkFrame(fmt.Appendf(nil, `{"type":"message_stop","amazon-bedrock-invocationMetrics":`+
		`{"inputTokenCount":%d,"outputTokenCount":%d,"invocationLatency":%d,"firstByteLatency":%d}}`,
		r.inputTokens, r.outputTokens, x.elapsedMillis(), firstByte)))
	return nil
}

// interruptStream has nothing to do for FaultEOF: returning ends the response cleanly.
func interruptStream(x *exchange, fault Fault, last event) {
	switch fault {
	case FaultCut:
		x.cut(chunkFrame(last.data))
	case FaultException:
		x.send(exceptionFrame("internalServerException", errInternal))
	case FaultErrorEvent:
		x.send(chunkFrame([]byte(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`)))
	case FaultStall:
		x.stall()
	}
}
