package plan

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/responses"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// guardStorage keeps Bedrock from storing a conversation unless the route allows it, and keeps callers out of each
// other's stored ones, which all belong to the gateway's one AWS identity.
func (p *Plan) guardStorage(request *hub.Request, body j.Value) (j.Value, error) {
	route := p.To.Route
	if body.Get("conversation").Present() || refersToItems(body.Get("input")) {
		return body, apierror.Invalid("conversation, item_reference: the gateway cannot tell whose they are; send the items themselves, or previous_response_id; %s", hub.StorageAdvice)
	}
	store, previous := body.Get("store"), body.Get("previous_response_id")
	translated := request.Call.Dialect != responses.Dialect{}
	if !route.Spec.AllowStore || translated {
		if previous.Present() || body.Get("background").True() {
			return body, apierror.Invalid("previous_response_id, background: ModelRoute %s stores no responses; send the whole conversation, or set its allowStore", route.Name)
		}
		if store.True() {
			request.Changes.Lose(hub.RuleDropped, "store", "ModelRoute "+route.Name)
		} else if !store.Present() && !translated {
			request.Changes.Add(hub.RuleAdded, "store:false", "ModelRoute "+route.Name)
		}
		if store.True() || !store.Present() {
			body = includeReasoning(request, body)
		}
		return body.Set("store", j.Bool(false)), nil
	}

	p.Stored = store.True() || !store.Present()
	ids := newResponseIDs(request.Call.Caller.Secret, p.To.Target.Backend+"/"+string(p.To.Endpoint))
	if previous.Present() {
		id, ours := ids.open(previous.Text())
		if !ours {
			failure := apierror.Invalid("previous_response_id: no such response was stored for this key on this target")
			failure.Code, failure.Param = "previous_response_not_found", "previous_response_id"
			return body, failure
		}
		body = body.Set("previous_response_id", j.String(id))
	}
	p.Edit = ids.hide
	return body, nil
}

// includeReasoning serves a caller that counts on storage. It will send reasoning items back, and Bedrock, which has
// not kept them, refuses those that do not carry their content.
func includeReasoning(request *hub.Request, body j.Value) j.Value {
	const name = "reasoning.encrypted_content"
	include := body.Get("include").OmitNull().Or(j.Array())
	if include.Kind() != j.KindArray || request.To.Model.Refuses("include") {
		return body
	}
	for _, item := range include.Items() {
		if item.Text() == name {
			return body
		}
	}
	request.Changes.Add(hub.RuleAdded, name, "ModelRoute "+request.To.Route.Name)
	return body.Set("include", include.Append(j.String(name)))
}

// refersToItems also knows a reference whose type is left out or null.
func refersToItems(input j.Value) bool {
	for _, item := range input.Items() {
		if item.Type() == "item_reference" || item.Type() == "" && !item.Get("role").Present() && item.Get("id").Exists() {
			return true
		}
	}
	return false
}

// responseIDs encrypts Bedrock's ids with the caller's own key, which every pod has and no other caller does.
// Equal ids give equal text, since a stream repeats its id.
type responseIDs struct {
	key  []byte
	aead cipher.AEAD
}

func newResponseIDs(secret, place string) responseIDs {
	key := mac([]byte(secret), "response ids at "+place)
	// Neither fails with a key of 32 bytes.
	block, _ := aes.NewCipher(mac(key, "cipher"))
	aead, _ := cipher.NewGCM(block)
	return responseIDs{mac(key, "nonce"), aead}
}

func mac(key []byte, text string) []byte {
	hash := hmac.New(sha256.New, key)
	hash.Write([]byte(text))
	return hash.Sum(nil)
}

func (ids responseIDs) seal(id string) string {
	nonce := mac(ids.key, id)[:ids.aead.NonceSize()]
	return "resp_" + base64.RawURLEncoding.EncodeToString(ids.aead.Seal(nonce[:len(nonce):len(nonce)], nonce, []byte(id), nil))
}

func (ids responseIDs) open(text string) (string, bool) {
	data, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(text, "resp_"))
	size := ids.aead.NonceSize()
	if err != nil || len(data) < size {
		return "", false
	}
	id, err := ids.aead.Open(nil, data[:size], data[size:], nil)
	return string(id), err == nil
}

// hide seals the ids in a response, or in an event that holds one.
func (ids responseIDs) hide(text string) string {
	if !strings.Contains(text, `"response"`) {
		return text
	}
	value, err := j.ParseString(text)
	if err != nil {
		return text
	}
	hide := func(response j.Value) j.Value {
		for _, name := range [...]string{"id", "previous_response_id"} {
			if id := response.Get(name).Text(); id != "" {
				response = response.Set(name, j.String(ids.seal(id)))
			}
		}
		return response
	}
	if inner := value.Get("response"); inner.Present() {
		return value.Set("response", hide(inner)).String()
	}
	return hide(value).String()
}
