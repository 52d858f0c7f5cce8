#!/bin/sh
# Collects a support bundle for kubesnap. It only reads, with kubectl's get, logs, version and api-resources.
#
#   sh collect.sh OUT.tar.gz [NAMESPACE ...]      All namespaces, if none is named.
#
# It takes the objects of every kind, and the end of the logs of pods that fail or belong to the infrastructure.
# Of a Secret it takes the name, type, labels and keys, and never a value. ConfigMaps, env values and logs are taken
# as they are. collected.txt in the bundle lists each request, and whether it failed.
# shellcheck disable=SC2016
set -uf
: "${LOG_LINES:=1000}" "${MOST_LOGS:=500}" "${PODS_PER_OWNER:=10}"

case ${1:--} in -*) echo "usage: sh collect.sh OUT.tar.gz [NAMESPACE ...]" >&2 && exit 2 ;; esac
out=$1 work=${TMPDIR:-/tmp}/kubesnap.$$ failures=0 taken=0 silent_nodes=
dir=$work/kubesnap-bundle
shift
umask 077
mkdir "$work" "$dir" || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM

record() { printf '%s\n' "$*" >>"$dir/collected.txt"; }

# save FILE COMMAND...: keeps what the command prints, or records its error.
save() {
  file=$1 error=
  shift
  mkdir -p "$dir/${file%/*}"
  "$@" >"$dir/$file" 2>"$work/error" </dev/null && record "ok $file" && return
  while read -r line; do error=$line; done <"$work/error"
  rm "$dir/$file"
  record "failed $file $error"
  failures=$((failures + 1))
  return 1
}

# If a template fails, kubectl prints the whole answer. So nothing is written until it has succeeded.
secret_keys() {
  text=$(kubectl get secrets "$1" -o go-template='apiVersion: v1
items:{{if not .items}} []{{end}}{{range .items}}
- apiVersion: v1
  data:{{range $key, $_ := .data}}
    {{printf "%q" $key}}: ""{{end}}
  kind: Secret
  metadata:
    creationTimestamp: "{{.metadata.creationTimestamp}}"
    labels:{{range $key, $value := .metadata.labels}}
      {{printf "%q: %q" $key $value}}{{end}}
    name: {{.metadata.name | printf "%q"}}
    namespace: {{.metadata.namespace | printf "%q"}}
  type: {{.type | printf "%q"}}{{end}}
kind: List') && printf '%s\n' "$text"
}

# objects FOLDER SCOPE RESOURCES
objects() {
  for resource in $3; do
    case $resource in
      secrets) save "$1/secrets.yaml" secret_keys "$2" ;;
      secrets.* | tokens.* | *.oauth.openshift.io) record "skipped $1/$resource.json it holds credentials" ;;
      events.events.k8s.io | componentstatuses | packagemanifests.* | image*.image.openshift.io) ;; # repeats, or large
      *) save "$1/$resource.json" kubectl get "$resource" "$2" -o json --request-timeout=5m ;;
    esac
  done
}

# A line for each container that has run. A pod fails if it is not ready, or has restarted.
containers() {
  kubectl get pods "$1" -o go-template='{{range $pod := .items}}{{$state := "failing"}}
{{- range .status.conditions}}{{if and (eq .type "Ready") (eq .status "True")}}{{$state = "well"}}{{end}}{{end}}
{{- range .status.containerStatuses}}{{if .restartCount}}{{$state = "failing"}}{{end}}{{end}}
{{- if eq .status.phase "Succeeded"}}{{$state = "done"}}{{end}}
{{- range $field, $list := .status}}{{if eq $field "initContainerStatuses" "containerStatuses"}}{{range $list}}
{{- if or .lastState (not .state.waiting)}}{{with $pod.metadata}}{{$state}} {{.namespace}} {{.name}} {{or .generateName .name}}
{{- end}} {{$pod.spec.nodeName}} {{.name}} {{if .lastState}}restarted{{end}}
{{end}}{{end}}{{end}}{{end}}{{end}}' 2>/dev/null
}

log() { kubectl logs "$pod" -n "$namespace" -c "$container" --timestamps --tail="$LOG_LINES" --limit-bytes=4000000 "$@"; }

# logs STATE: of the containers on standard input.
logs() {
  while read -r state namespace pod owner node container restarted; do
    [ "$state" = "$1" ] || continue
    case $state/$namespace in failing/* | */*-system | */openshift-* | */*ingress* | */kube-* | */cert-manager) ;; *) continue ;; esac
    [ "$1/$namespace/$owner" = "${last_owner:-}" ] || last_owner=$1/$namespace/$owner pods=0
    [ "$namespace/$pod" = "${last_pod:-}" ] || last_pod=$namespace/$pod pods=$((pods + 1))
    name=logs/$namespace/$pod/$container taken=$((taken + 1))
    case "$silent_nodes" in *" $node "*) record "skipped $name.log its node does not answer" && continue ;; esac
    if [ "$pods" -gt "$PODS_PER_OWNER" ] || [ "$taken" -gt "$MOST_LOGS" ]; then
      record "skipped $name.log it is over PODS_PER_OWNER or MOST_LOGS"
      taken=$((taken - 1))
      continue
    fi
    save "$name.log" log --request-timeout=1m ||
      case $error in *"dial tcp"* | *[Tt]imeout*) silent_nodes="$silent_nodes $node " && continue ;; esac
    [ -z "$restarted" ] || save "$name-previous.log" log --request-timeout=1m --previous
  done
}

save about/version.json kubectl version -o json || { echo "kubectl cannot reach the cluster: $error" >&2 && exit 1; }
save about/api-versions.txt kubectl api-versions
# This prints the other resources even if one API is down.
served() { kubectl api-resources --verbs=list --namespaced="$1" -o name 2>/dev/null; }
namespaced=$(served true)
echo "Collecting objects ..." >&2
objects objects --all-namespaces "$(served false)"
for each in "${@:-}"; do
  scope=--all-namespaces
  [ -z "$each" ] || scope=--namespace=$each
  objects "objects${each:+/$each}" "$scope" "$namespaced"
  listed=$(containers "$scope") && printf '%s\n' "$listed"
done >"$work/containers"
echo "Collecting logs ..." >&2
logs failing <"$work/containers"
logs well <"$work/containers"

(cd "$work" && tar -czf - kubesnap-bundle) >"$out" || exit 1
echo "Wrote $out." >&2
[ "$failures" = 0 ] || echo "$failures requests failed: see collected.txt in it. If you may read only some namespaces, name them." >&2
