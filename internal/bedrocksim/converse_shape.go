package bedrocksim

import "github.com/tidwall/gjson"

// The Converse body, from the leaves up.
var (
	claudeOnly = unless(notClaude)

	converseToolName = allOf(pattern(`[a-zA-Z0-9_-]+`), sized(1, 64))
	converseCallID   = allOf(pattern(`[a-zA-Z0-9_.:-]+`), sized(1, 64))
	cachePoint       = feature("cachePoint", unless(lacksCaching),
		object(fields{"type": enum("default"), "ttl": enum(ttlShort, ttlLong)}, "type"))
	converseCitationsOn = feature("citations", claudeOnly, object(fields{"enabled": aBool}, "enabled"))
	textParts           = listOf(member(fields{"text": aString}))
	inS3                = func(*target, string, gjson.Result) *apiError {
		return invalid("simulator: there is no S3 here; send the bytes")
	}

	converseImage = feature("image", unless(lacksImages), object(fields{
		"format": enum("png", "jpeg", "gif", "webp"),
		"source": member(fields{"bytes": someBytes, "s3Location": inS3}),
	}, "format", "source"))
	converseDocument = object(fields{
		"name":      allOf(aString, sized(1, 200)),
		"format":    enum("pdf", "csv", "doc", "docx", "xls", "xlsx", "html", "txt", "md"),
		"source":    member(fields{"bytes": someBytes, "text": aString, "content": textParts, "s3Location": inS3}),
		"context":   aString,
		"citations": converseCitationsOn,
	}, "name", "source")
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
		"citationsContent": object(fields{"content": textParts, "citations": listOf(converseCitation)}),
		"reasoningContent": member(fields{"reasoningText": object(fields{"text": aString, "signature": aString}, "text"), "redactedContent": someBytes}),
		"toolUse": object(fields{"toolUseId": converseCallID, "name": converseToolName, "input": anObject, "type": enum("tool_use", "server_tool_use")},
			"toolUseId", "name", "input"),
		"toolResult": object(fields{
			"toolUseId": converseCallID,
			"type":      aString,
			"status":    feature("status", unless(lacksResultStatus), enum("success", "error")),
			"content": listOf(member(fields{
				"text": aString, "json": anObject, "image": converseImage, "document": converseDocument, "searchResult": converseSearchResult,
			})),
		}, "toolUseId", "content"),
	})

	toolConfig = object(fields{
		"tools": allOf(listOf(member(fields{"cachePoint": feature("cachePoint", claudeOnly, cachePoint), "toolSpec": object(fields{
			"name": converseToolName, "description": someText, "inputSchema": member(fields{"json": anObject}), "strict": aBool,
		}, "name", "inputSchema")})), sized(1, unbounded)),
		"toolChoice": member(fields{"auto": object(nil), "any": object(nil), "tool": object(fields{"name": converseToolName}, "name")}),
	}, "tools")

	converseBody = object(fields{
		"messages": listOf(object(fields{"role": enum(roleUser, roleAssistant, roleSystem), "content": listOf(converseBlock)}, "role", "content")),
		"system":   listOf(member(fields{"text": someText, "cachePoint": cachePoint, "guardContent": guardContent})),
		"inferenceConfig": object(fields{
			"maxTokens":   allOf(anInt, between(1, unbounded)),
			"temperature": feature("temperature", unless(closedGPT), between(0, 1)), "topP": feature("topP", unless(closedGPT), between(0, 1)),
			"stopSequences": feature("stopSequences", unless(lacksStopSequences), listOf(someText)),
		}),
		"toolConfig":                        toolConfig,
		"additionalModelRequestFields":      nullable(anObject),
		"additionalModelResponseFieldPaths": allOf(listOf(allOf(pattern(`(/([^~/]|~[01])*)+`), sized(1, 256))), sized(0, 10)),
		"outputConfig": object(fields{
			"effort": feature("effort", claudeOnly, aString),
			"textFormat": object(fields{"type": enum("json_schema"), "structure": member(fields{
				"jsonSchema": object(fields{"schema": embedded(anObject), "name": aString, "description": aString}, "schema"),
			})}, "type", "structure"),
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
