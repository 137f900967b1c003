package bedrocksim

import "github.com/tidwall/gjson"

// The Converse body, from the leaves up.
var (
	claudeOnly = unless(notClaude)

	converseToolName = allOf(pattern(`[a-zA-Z0-9_-]+`), sized(1, 64))
	converseCallID   = allOf(pattern(`[a-zA-Z0-9_.:-]+`), sized(1, 64))
	cachePoint       = feature("cachePoint", unless(lacksCaching),
		object(fields{"type": enum("default"), "ttl": allOf(enum(ttlShort, ttlLong), cacheLifetime)}, "type"))
	converseCitationsOn = refusedBy(notClaude, invalid("This model doesn't support citations."), object(fields{"enabled": aBool}, "enabled"))
	textParts           = listOf(member(fields{"text": aString}))
	inS3                = object(fields{"uri": pattern(`s3://[a-z0-9][.\-a-z0-9]{1,61}[a-z0-9](/.*)?`), "bucketOwner": pattern(`[0-9]{12}`)}, "uri")
	toolChange          = object(fields{"tool": object(fields{"name": converseToolName, "type": aString, "serverName": aString})}, "tool")

	errNoImages = invalid("This model doesn't support the image content block that you provided. Update the content block and try again.")

	converseImage = refusedBy(lacksImages, errNoImages, object(fields{
		"format": enum("png", "jpeg", "gif", "webp"),
		"source": member(fields{"bytes": someBytes, "s3Location": inS3}),
	}, "format", "source"))
	converseDocument = refusedBy(lacksDocuments, invalid("This model doesn't support documents."), object(fields{
		"name":      allOf(aString, sized(1, 200)),
		"format":    enum("pdf", "csv", "doc", "docx", "xls", "xlsx", "html", "txt", "md"),
		"source":    member(fields{"bytes": someBytes, "text": aString, "content": textParts, "s3Location": inS3}),
		"context":   aString,
		"citations": converseCitationsOn,
	}, "name", "source"))
	converseSearchResult = feature("searchResult", claudeOnly,
		object(fields{"source": aString, "title": aString, "content": textParts, "citations": converseCitationsOn}, "source", "title", "content"))
	guardContent = member(fields{"text": object(fields{"text": aString, "qualifiers": listOf(enum("grounding_source", "query", "guard_content"))}, "text"),
		"image": object(fields{"format": enum("png", "jpeg"), "source": member(fields{"bytes": someBytes})}, "format", "source")})

	documentSpan     = object(fields{"documentIndex": anInt, "start": anInt, "end": anInt})
	converseCitation = object(fields{"title": aString, "source": aString, "sourceContent": textParts, "location": member(fields{
		"documentChar": documentSpan, "documentPage": documentSpan, "documentChunk": documentSpan,
		"searchResultLocation": object(fields{"searchResultIndex": anInt, "start": anInt, "end": anInt}),
		"web":                  object(fields{"url": aString, "domain": aString}),
	})})

	converseBlock = member(fields{
		"text": aString, "image": converseImage, "document": converseDocument, "searchResult": converseSearchResult,
		"cachePoint": cachePoint, "guardContent": guardContent,
		"toolAddition": feature("toolAddition", claudeOnly, toolChange), "toolRemoval": feature("toolRemoval", claudeOnly, toolChange),
		"citationsContent": object(fields{"content": textParts, "citations": listOf(converseCitation)}),
		"reasoningContent": member(fields{"reasoningText": object(fields{"text": aString, "signature": aString}, "text"), "redactedContent": someBytes}),
		"toolUse": object(fields{"toolUseId": converseCallID, "name": converseToolName, "input": anObject, "type": enum("tool_use", "server_tool_use")},
			"toolUseId", "name", "input"),
		"toolResult": object(fields{
			"toolUseId": converseCallID,
			"type":      aString,
			"status":    feature("status", unless(lacksResultStatus), enum("success", "error")),
			"content": listOf(member(fields{
				"text": aString, "json": anObject, "searchResult": converseSearchResult,
				"image":    allOf(converseImage, refusedBy(lacksResultImages, unsupportedFor(roleUser, "image"), anything)),
				"document": allOf(converseDocument, refusedBy(lacksResultDocuments, unsupportedFor(roleUser, "document"), anything)),
			})),
		}, "toolUseId", "content"),
	})

	toolConfig = object(fields{
		"tools": allOf(listOf(member(fields{"cachePoint": cachePoint, "toolSpec": object(fields{
			"name": converseToolName, "description": someText, "inputSchema": member(fields{"json": anObject}), "strict": feature("strict", familyTakesSchemas, aBool),
		}, "name", "inputSchema")})), sized(1, unbounded)),
		"toolChoice": member(fields{"auto": object(nil),
			"any":  feature("toolConfig.toolChoice.any", unless(lacksAnyChoice), object(nil)),
			"tool": feature("toolConfig.toolChoice.tool", unless(lacksNamedChoice), object(fields{"name": converseToolName}, "name"))}),
	}, "tools")

	converseBody = object(fields{
		"messages": listOf(object(fields{"role": enum(roleUser, roleAssistant, roleSystem), "content": listOf(converseBlock)}, "role", "content")),
		"system":   listOf(member(fields{"text": someText, "cachePoint": cachePoint, "guardContent": guardContent})),
		"inferenceConfig": object(fields{
			"maxTokens":   allOf(anInt, between(1, unbounded)),
			"temperature": feature("temperature", unless(lacksSamplers), between(0, 1)), "topP": feature("topP", unless(lacksSamplers), between(0, 1)),
			"stopSequences": feature("stopSequences", unless(lacksStopSequences), listOf(someText)),
		}),
		"toolConfig":                        toolConfig,
		"additionalModelRequestFields":      nullable(anObject),
		"additionalModelResponseFieldPaths": allOf(listOf(allOf(pattern(`(/([^~/]|~[01])*)+`), sized(1, 256))), sized(0, 10)),
		"outputConfig": object(fields{
			"effort": feature("effort", claudeOnly, aString),
			"textFormat": feature("outputConfig", familyTakesSchemas, object(fields{"type": enum("json_schema"), "structure": member(fields{
				"jsonSchema": object(fields{"schema": embedded(anObject), "name": aString, "description": aString}, "schema"),
			})}, "type", "structure")),
		}),
		"guardrailConfig": object(fields{"guardrailIdentifier": guardrailID, "guardrailVersion": guardrailVersion,
			"trace": enum("enabled", "disabled", "enabled_full"), "streamProcessingMode": enum("sync", "async")}),
		"performanceConfig": object(fields{"latency": latencyMode}),
		"serviceTier":       object(fields{"type": serviceTier}, "type"),
		"requestMetadata":   requestMetadata,
		"promptVariables":   mapOf(aString, member(fields{"text": aString})),
		"projectIdentifier": projectID,
	})

	// claudeExtras is what Claude takes in additionalModelRequestFields. Compaction and context editing are not among it.
	claudeExtras = object(fields{
		"anthropic_beta":   listOf(aString),
		"thinking":         thinkingShape,
		"reasoning_config": thinkingShape,
		"output_config":    outputConfigShape,
		"tool_choice":      choiceShape,
		"metadata":         metadataShape,
		"top_k":            allOf(anInt, atLeast(0)),
		"safeguards":       when(withBeta(betaSafeguards), anything),
		"user_profile_id":  when((*target).modern, nullable(aString)),
	})
)

// familyTakesSchemas leaves Claude to refuse a schema in its own words.
func familyTakesSchemas(t *target) bool { return !t.has(notClaude) || !t.has(refusesSchemas) }

func cacheLifetime(t *target, _ string, ttl gjson.Result) *apiError {
	if ttl.Str == ttlLong && t.has(notClaude) {
		return invalid("Extended TTL prompt caching is only supported for Anthropic models")
	}
	return nil
}
