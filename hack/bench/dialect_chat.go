package main

import (
	"encoding/base64"
	"errors"
)

var chat = dialect{
	path: "/v1/chat/completions", encode: encodeChat,
	delta: `"content":"` + deltaText + `"`, stop: `"finish_reason":"stop"`, end: "data: [DONE]",
}

type chatRequest struct {
	Model           string        `json:"model"`
	Messages        []chatMessage `json:"messages"`
	Tools           []chatTool    `json:"tools"`
	MaxTokens       int           `json:"max_completion_tokens"`
	ReasoningEffort string        `json:"reasoning_effort"`
	Stream          bool          `json:"stream"`
}

type chatMessage struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	Reasoning  []block    `json:"reasoning_details,omitempty"`
	ToolCalls  []chatTool `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

// chatTool is a tool, or a call of one.
type chatTool struct {
	ID       string   `json:"id,omitempty"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Parameters  schema `json:"parameters,omitzero"`
	Arguments   string `json:"arguments,omitempty"`
}

func (t tool) function() function {
	return function{Name: t.name, Description: t.description, Parameters: t.schema}
}

// inOpenAI also seals the thinking, as the gateway does for OpenAI's clients. It would drop any other form.
func (c call) inOpenAI() (called function, sealed string, err error) {
	arguments, err := compact(c.input)
	thought, thoughtErr := compact(c.thinkingBlock())
	sealed = "outcrop.thinking." + base64.RawURLEncoding.EncodeToString(thought)
	return function{Name: c.name, Arguments: string(arguments)}, sealed, errors.Join(err, thoughtErr)
}

func encodeChat(c conversation) ([]byte, error) {
	r := chatRequest{Model: model, MaxTokens: agentMaxTokens, ReasoningEffort: "high", Stream: c.stream}
	for _, t := range c.tools {
		r.Tools = append(r.Tools, chatTool{Type: "function", Function: t.function()})
	}
	for _, text := range c.system {
		r.Messages = append(r.Messages, chatMessage{Role: "system", Content: text})
	}
	r.Messages = append(r.Messages, chatMessage{Role: "user", Content: c.prompt})
	for _, call := range c.calls {
		called, sealed, err := call.inOpenAI()
		if err != nil {
			return nil, err
		}
		r.Messages = append(r.Messages,
			chatMessage{
				Role: "assistant", Content: call.text, ToolCalls: []chatTool{{call.id, "function", called}},
				Reasoning: []block{{Type: "reasoning.encrypted", Data: sealed}},
			},
			chatMessage{Role: "tool", ToolCallID: call.id, Content: call.result})
	}
	return compact(r)
}
