package catalog

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/shelflife/shelflife/internal/problem"
)

// AttributePrefix and a key name one attribute, in forms, files and problems.
const AttributePrefix = "attributes."

// AttributeKey returns the key in a name that starts with AttributePrefix.
func AttributeKey(name string) (key string, ok bool) {
	key, ok = strings.CutPrefix(name, AttributePrefix)
	return key, ok && key != ""
}

// Attributes is a product's JSON object, opened to read or change single keys.
// It keeps the shop's own key order and spelling.
type Attributes struct {
	keys    []string
	members map[string]member
}

// A member has its key as the shop spelt it in JSON.
type member struct {
	quotedKey string
	value     Attribute
}

// An Attribute is the JSON value of one key. It is empty if the key is absent.
type Attribute string

// ReadAttributes opens an object. Plain SQL may have stored something else: that
// is not ok, and has no keys.
func ReadAttributes(text string) (_ *Attributes, ok bool) {
	a := &Attributes{members: map[string]member{}}
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || !json.Valid([]byte(text)) {
		return a, text == ""
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	_, _ = decoder.Token() // valid JSON decodes, here and below
	var value json.RawMessage
	for decoder.More() {
		start := decoder.InputOffset()
		token, _ := decoder.Token()
		key, _ := token.(string)
		quotedKey := strings.TrimLeft(text[start:decoder.InputOffset()], ", \t\r\n")
		_ = decoder.Decode(&value)
		a.put(key, member{quotedKey, Attribute(value)})
	}
	return a, true
}

// Get returns the value of one key.
func (a *Attributes) Get(key string) Attribute { return a.members[key].value }

// Set gives a key a value, or removes it if that is empty. A new key comes last.
func (a *Attributes) Set(key string, value Attribute) {
	m, known := a.members[key]
	if m.value = value; !known {
		m.quotedKey = string(TextAttribute(key))
	}
	a.put(key, m)
}

func (a *Attributes) put(key string, m member) {
	if _, known := a.members[key]; !known {
		a.keys = append(a.keys, key)
	}
	a.members[key] = m
}

// String returns the object as JSON.
func (a *Attributes) String() string {
	var members []string
	for _, key := range a.keys {
		if m := a.members[key]; m.value != "" {
			members = append(members, m.quotedKey+":"+string(m.value))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// An AttributeChange is one key that was added, changed or removed.
type AttributeChange struct {
	Key      string
	Old, New Attribute
}

// DiffAttributes returns the keys whose values differ between two objects. It is
// not ok if either text is no object.
func DiffAttributes(before, after string) (changes []AttributeChange, ok bool) {
	was, wasObject := ReadAttributes(before)
	is, isObject := ReadAttributes(after)
	for _, key := range is.keys {
		if !was.Get(key).Equal(is.Get(key)) {
			changes = append(changes, AttributeChange{key, was.Get(key), is.Get(key)})
		}
	}
	for _, key := range was.keys {
		if is.Get(key) == "" {
			changes = append(changes, AttributeChange{Key: key, Old: was.Get(key)})
		}
	}
	return changes, wasObject && isObject
}

// MergePatch applies a JSON merge patch, as RFC 7386 defines it. The patch must be an object.
func (a *Attributes) MergePatch(patch string) *problem.Error {
	patch, err := parseAttributes(patch) // this bounds the recursion
	if err == nil {
		changes, _ := ReadAttributes(patch)
		a.merge(changes)
	}
	return err
}

func (a *Attributes) merge(patch *Attributes) {
	for _, key := range patch.keys {
		value := patch.Get(key)
		if nested, isObject := ReadAttributes(string(value)); isObject {
			target, _ := ReadAttributes(string(a.Get(key)))
			target.merge(nested)
			value = Attribute(target.String())
		} else if value == "null" {
			value = ""
		}
		a.Set(key, value)
	}
}

// TextAttribute returns text as a JSON string. It leaves the & of an address as it is.
func TextAttribute(text string) Attribute {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return Attribute(bytes.TrimSpace(encoded.Bytes()))
}

// IsString reports whether the value is a JSON string.
func (v Attribute) IsString() bool { return strings.HasPrefix(string(v), `"`) }

// Text returns the value as a cell holds it: a string without its quotes and
// outer spaces, nothing for null, and any other value as JSON.
func (v Attribute) Text() string {
	var text string
	if !v.IsString() && v != "null" || json.Unmarshal([]byte(v), &text) != nil {
		return string(v)
	}
	return trim(text)
}

// Equal compares values, since a client may escape or order them in its own way.
func (v Attribute) Equal(other Attribute) bool {
	return v == other || v != "" && other != "" && reflect.DeepEqual(v.decode(), other.decode())
}

func (v Attribute) decode() (value any) {
	decoder := json.NewDecoder(strings.NewReader(string(v)))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it was read as valid JSON
	return value
}
