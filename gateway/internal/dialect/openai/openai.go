// Package openai holds what the Chat Completions and Responses dialects share, in files named like theirs.
package openai
