package main

import "strings"

var responses = dialect{
	path: "/v1/responses", encode: encodeResponses,
	delta: `"delta":"` + deltaText + `"`, stop: `"status":"completed"`, end: `"response.completed"`,
}

type responsesRequest struct {
	Model        string            `json:"model"`
	Instructions string            `json:"instructions"`
	Input        []item            `json:"input"`
	Tools        []item            `json:"tools"`
	MaxTokens    int               `json:"max_output_tokens"`
	Reasoning    map[string]string `json:"reasoning"`
	Store        bool              `json:"store"`
	Stream       bool              `json:"stream"`
}

// item is an item of the input, or a tool.
type item struct {
	Type             string  `json:"type"`
	Role             string  `json:"role,omitempty"`
	Content          []block `json:"content,omitempty"`
	Summary          []block `json:"summary,omitempty"`
	EncryptedContent string  `json:"encrypted_content,omitempty"`
	CallID           string  `json:"call_id,omitempty"`
	Output           string  `json:"output,omitempty"`
	function
}

func encodeResponses(c conversation) ([]byte, error) {
	r := responsesRequest{
		Model: model, Instructions: strings.Join(c.system, "\n"), MaxTokens: agentMaxTokens, Stream: c.stream,
		Reasoning: map[string]string{"effort": "high"},
		Input:     []item{{Type: "message", Role: "user", Content: []block{{Type: "input_text", Text: c.prompt}}}},
	}
	for _, t := range c.tools {
		r.Tools = append(r.Tools, item{Type: "function", function: t.function()})
	}
	for _, call := range c.calls {
		called, sealed, err := call.inOpenAI()
		if err != nil {
			return nil, err
		}
		r.Input = append(r.Input,
			item{Type: "reasoning", Summary: []block{{Type: "summary_text", Text: call.thinking}}, EncryptedContent: sealed},
			item{Type: "message", Role: "assistant", Content: []block{{Type: "output_text", Text: call.text}}},
			item{Type: "function_call", CallID: call.id, function: called},
			item{Type: "function_call_output", CallID: call.id, Output: call.result})
	}
	return compact(r)
}
