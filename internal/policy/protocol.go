package policy

import (
	"fmt"
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

// chooseProtocol settles the protocol. For Claude the gateway's switch overrules a caller, and a target's own
// choice overrules the switch.
func (d *Destination) chooseProtocol(claudeProtocol, wished v1alpha1.Protocol) error {
	if wished != "" && !slices.Contains(d.Route.Spec.CallerProtocols, wished) {
		return fmt.Errorf("ModelRoute %s does not let callers choose %s; its spec.callerProtocols would have to list it", d.Route.Name, wished)
	}
	switched := claudeProtocol != "" && d.ID.IsClaude() && d.speaks(claudeProtocol)
	switch {
	case wished != "" && !switched:
		d.Protocol = wished
	case d.Target.Protocol != "" && d.Target.Protocol != v1alpha1.ProtocolAuto:
		d.Protocol = d.Target.Protocol
	case switched:
		d.Protocol = claudeProtocol
	case len(d.Model.Protocols) > 0:
		d.Protocol, d.Automatic = d.Model.Protocols[0], true
	default:
		d.Protocol, d.Automatic = v1alpha1.ProtocolConverse, true
	}
	if !d.speaks(d.Protocol) {
		return fmt.Errorf("model %s does not speak %s; use Auto, or one of %v", d.ID.Base, d.Protocol, d.Model.Protocols)
	}
	return nil
}

// speaks takes the user's word for an ARN that hides its model.
func (d *Destination) speaks(protocol v1alpha1.Protocol) bool {
	return d.Hidden() || slices.Contains(d.Model.Protocols, protocol)
}

// Hidden reports whether the target is an ARN that does not say which model it stands for.
func (d *Destination) Hidden() bool { return d.ID.Base == "" }

// TakesClaudeFields reports whether Anthropic's own fields may be sent. An unknown model gets them as they came, for
// Bedrock to judge.
func (d *Destination) TakesClaudeFields() bool { return d.ID.IsClaude() || d.Hidden() }

// SpeaksMessages reports whether the upstream dialect is Anthropic's own.
func (d *Destination) SpeaksMessages() bool { return d.Protocol == v1alpha1.ProtocolInvokeModel }
