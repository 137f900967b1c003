package main

var messages = dialect{path: "/v1/messages", encode: encodeMessages, delta: deltaText, stop: `"end_turn"`, end: `"message_stop"`}

type messagesRequest struct {
	MaxTokens int               `json:"max_tokens"`
	Messages  []turn            `json:"messages"`
	Metadata  map[string]string `json:"metadata,omitempty"`
	Model     string            `json:"model"`
	Stream    bool              `json:"stream"`
	System    []block           `json:"system,omitempty"`
	Thinking  thinking          `json:"thinking,omitzero"`
	Tools     []messagesTool    `json:"tools,omitempty"`
}

type turn struct {
	Content []block `json:"content"`
	Role    string  `json:"role"`
}

type block struct {
	CacheControl map[string]string `json:"cache_control,omitempty"`
	Content      string            `json:"content,omitempty"`
	Data         string            `json:"data,omitempty"`
	ID           string            `json:"id,omitempty"`
	Input        map[string]string `json:"input,omitempty"`
	Name         string            `json:"name,omitempty"`
	Signature    string            `json:"signature,omitempty"`
	Text         string            `json:"text,omitempty"`
	Thinking     string            `json:"thinking,omitempty"`
	ToolUseID    string            `json:"tool_use_id,omitempty"`
	Type         string            `json:"type"`
}

type thinking struct {
	BudgetTokens int    `json:"budget_tokens"`
	Type         string `json:"type"`
}

type messagesTool struct {
	Description string `json:"description"`
	InputSchema schema `json:"input_schema"`
	Name        string `json:"name"`
}

func (c call) thinkingBlock() block {
	return block{Type: "thinking", Thinking: c.thinking, Signature: signature}
}

func encodeMessages(c conversation) ([]byte, error) {
	r := messagesRequest{Model: model, MaxTokens: 1024, Stream: c.stream, Messages: []turn{{[]block{{Type: "text", Text: c.prompt}}, "user"}}}
	if len(c.calls) == 0 {
		return compact(r)
	}
	for _, t := range c.tools {
		r.Tools = append(r.Tools, messagesTool{t.description, t.schema, t.name})
	}
	for _, call := range c.calls {
		r.Messages = append(r.Messages,
			turn{Role: "assistant", Content: []block{
				call.thinkingBlock(),
				{Type: "text", Text: call.text},
				{Type: "tool_use", ID: call.id, Name: call.name, Input: call.input},
			}},
			turn{Role: "user", Content: []block{{Type: "tool_result", ToolUseID: call.id, Content: call.result}}})
	}
	cached := map[string]string{"type": "ephemeral"}
	r.Messages[len(r.Messages)-1].Content[0].CacheControl = cached
	r.System = []block{{Type: "text", Text: c.system[0]}, {Type: "text", Text: c.system[1], CacheControl: cached}}
	r.MaxTokens, r.Metadata = agentMaxTokens, map[string]string{"user_id": "rig"}
	// The model refuses a budget, so the gateway must rewrite this.
	r.Thinking = thinking{10000, "enabled"}
	return compact(r)
}
