#!/usr/bin/env bash
# Writes what follows from config/crd/bases and config/rbac: the list of CRDs, and the chart's CRDs and roles.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

out=charts/outcrop/templates/generated
rm -rf "$out"
mkdir -p "$out"

banner() { echo "# Generated from $1 by \"make manifests\". DO NOT EDIT."; }
labels='  labels:\n    {{- include "outcrop.labels" . | nindent 4 }}'

{
  banner config/crd/bases
  printf 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n'
  (cd config/crd && printf -- '- %s\n' bases/*.yaml)
} >config/crd/kustomization.yaml

# The CRDs are templates because Helm never upgrades crds/. They are kept on uninstall because deleting a CRD
# deletes every object of its kind.
for crd in config/crd/bases/*.yaml; do
  {
    banner "$crd"
    awk -v labels="$labels" '
      $0 == "---" { next }
      { gsub(/[{][{]/, "{{ \"{{\" }}"); print }
      $0 == "metadata:" { print labels }
      $0 == "  annotations:" { print "    helm.sh/resource-policy: keep" }' "$crd"
  } >"$out/${crd##*/}"
done

# role FILE KIND METADATA
role() {
  {
    banner "config/rbac/$1"
    printf 'apiVersion: rbac.authorization.k8s.io/v1\nkind: %s\nmetadata:\n%b\n%b\n' "$2" "$3" "$labels"
    sed -n '/^rules:/,$p' "config/rbac/$1"
  } >"$out/$1"
}
role role.yaml ClusterRole '  name: {{ include "outcrop.operator" . }}'
role leader_election_role.yaml Role \
  '  name: {{ include "outcrop.operator" . }}-leader-election\n  namespace: {{ .Release.Namespace }}'
