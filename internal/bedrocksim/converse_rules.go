package bedrocksim

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	maxDocuments     = 5
	maxImages        = 20
	maxDocumentBytes = 6 << 20 // 4.5 MB, in base64
)

var (
	documentName = regexp.MustCompile(`^ ?(?:[a-zA-Z0-9()\[\]-]+ ?)+$`)
	shortToolID  = regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)
)

// converseCheck holds the rules that Bedrock itself applies to a well-formed Converse body, before any model sees it.
type converseCheck struct {
	*target
	hasTools  bool
	documents []string
	images    int
	open      []string // calls that the next user message must answer
}

func checkConverse(t *target, top map[string]gjson.Result) *apiError {
	check := converseCheck{target: t, hasTools: top["toolConfig"].Exists()}
	if err := cmp.Or(checkCachePoints("system", top["system"]), checkCachePoints("toolConfig.tools", top["toolConfig"].Get("tools"))); err != nil {
		return err
	}
	messages, previous := top["messages"].Array(), ""
	if len(messages) == 0 || messages[0].Get("role").Str != roleUser {
		return invalid("A conversation must start with a user message. Try again with a conversation that starts with a user message.")
	}
	for i, m := range messages {
		switch role := m.Get("role").Str; {
		case role == roleSystem && (t.doubtful || t.has(notClaude)):
			return invalid("This model doesn't support the system role in messages.")
		case role == previous:
			return invalid("A conversation must alternate between user and assistant roles. Make sure the conversation alternates between user and assistant roles and try again.")
		case role != roleSystem:
			previous = role
		}
		if err := check.message(fmt.Sprintf("messages.%d", i), m.Get("role").Str, m.Get("content")); err != nil {
			return err
		}
	}
	return nil
}

func checkCachePoints(path string, list gjson.Result) *apiError {
	cacheable := false
	for i, item := range list.Array() {
		kind, _ := chosen(item)
		if kind == "cachePoint" && !cacheable {
			return invalid("There is nothing available to cache at %s.%d. Please remove the invalid cache point and try again.", path, i)
		}
		cacheable = kind != "cachePoint" && kind != "reasoningContent"
	}
	return nil
}

func (k *converseCheck) message(path, role string, content gjson.Result) *apiError {
	var kinds []string
	for j, item := range content.Array() {
		kind, v := chosen(item)
		kinds = append(kinds, kind)
		if err := k.block(fmt.Sprintf("%s.content.%d", path, j), role, kind, v); err != nil {
			return err
		}
	}
	switch {
	case len(kinds) == 0:
		return invalid("The content field in the Message object at %s is empty. Add a ContentBlock object to the content field and try again.", path)
	case role == roleUser && len(k.open) > 0:
		return invalid("Expected toolResult blocks at %s.content for the following Ids: %s", path, strings.Join(k.open, ", "))
	case slices.Contains(kinds, "document") && !slices.Contains(kinds, "text"):
		return invalid("A text block must be included when using documents. Add a text block at %s.content and try again.", path)
	}
	return cmp.Or(checkCachePoints(path+".content", content), k.checkNeighbours(path, content, kinds))
}

func (k *converseCheck) block(path, role, kind string, v gjson.Result) *apiError {
	switch kind {
	case "text":
		if strings.TrimSpace(v.Str) == "" {
			return invalid("The text field in the ContentBlock object at %s is blank. Add text to the text field, and try again.", path)
		}
	case "image", "document":
		if role != roleUser {
			return invalid("The %s at %s is not in a user message. Only user messages can contain images and documents.", kind, path)
		}
		return k.media(path, kind, v)
	case "toolUse", "toolResult":
		return k.toolBlock(path, role, kind, v)
	case "reasoningContent":
		return k.reasoning(v)
	}
	return nil
}

func (k *converseCheck) toolBlock(path, role, kind string, v gjson.Result) *apiError {
	id := v.Get("toolUseId").Str
	switch {
	case !k.hasTools:
		return invalid("The toolConfig field must be defined when using toolUse and toolResult content blocks.")
	case k.has(shortToolIDs) && !shortToolID.MatchString(id):
		return fromModel(invalid("Tool call id was %s but must be a-z, A-Z, 0-9, with a length of 9.", id))
	case kind == "toolUse" && role != roleAssistant, kind == "toolResult" && role != roleUser:
		return invalid("The %s block at %s is not allowed in a message with the %s role.", kind, path, role)
	case kind == "toolUse":
		k.open = append(k.open, id)
		return nil
	case v.Get("status").Str == "error" && !v.Get("content.0").Exists():
		return invalid("The content field at %s.toolResult cannot be empty when status value is error.", path)
	}
	k.open = slices.DeleteFunc(k.open, func(open string) bool { return open == id })
	for i, item := range v.Get("content").Array() {
		// An empty result is the model's to judge.
		if kind, part := chosen(item); kind != "text" {
			if err := k.block(fmt.Sprintf("%s.toolResult.content.%d", path, i), role, kind, part); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *converseCheck) media(path, kind string, v gjson.Result) *apiError {
	size, name := len(v.Get("source.bytes").Str), v.Get("name").Str
	if kind == "image" {
		if k.images++; k.images > maxImages || size > maxImageBytes {
			return invalid("The image at %s exceeds the limit of %d images of 3.75 MB each.", path, maxImages)
		}
		return nil
	}
	switch {
	case !documentName.MatchString(name):
		return invalid("The document file name can only contain alphanumeric characters, whitespace characters, hyphens, parentheses, and square brackets. " +
			"The name can't contain more than one consecutive whitespace character.")
	case slices.Contains(k.documents, name):
		return invalid("Messages can't contain duplicate document names. Rename the document and retry your request.")
	case len(k.documents) == maxDocuments || size > maxDocumentBytes:
		return invalid("The document at %s exceeds the limit of %d documents of 4.5 MB each.", path, maxDocuments)
	}
	k.documents = append(k.documents, name)
	return nil
}
