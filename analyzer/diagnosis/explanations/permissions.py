"""A refusal, held against the roles or the security context that caused it."""

from msgspec import structs

from analyzer.diagnosis.case import Case, explains
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.meanings import candidate_for, known_message
from analyzer.diagnosis.proposals import Proposals
from analyzer.kubernetes.rbac import Action, User, allowing, grants
from analyzer.kubernetes.specs.pod_spec import spec_of
from analyzer.model.base import Ref
from analyzer.model.fields import Fields
from analyzer.model.incident import Evidence
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing


@explains()
def rbac_refuses(case: Case, _: object) -> Proposals:
    known = known_message(case)
    groups = known.meaning.groups if known else {}
    if known is None or not {"user", "verb", "resource"} <= groups.keys() or not grants(case.snapshot):
        return
    user = User.named(groups["user"])
    action = Action(groups["verb"], groups["resource"], groups.get("group", ""), groups.get("scope", ""))
    candidate = candidate_for(case, known, case.owner)
    fact, advice = _rbac_fault(case.snapshot, user, action)
    yield structs.replace(
        candidate, evidence=[*candidate.evidence, Evidence("spec", fact)], advice=advice or candidate.advice
    )


def _rbac_fault(snapshot: Snapshot, user: User, action: Action) -> tuple[str, str]:
    """Returns what is wrong, and the advice."""
    if allowed := allowing(snapshot, user, action):
        return f"{allowed[0].binding.ref} allows that now", "Restart it: the permission has been granted since."
    bound = [each for each in grants(snapshot) if each.binds(User(user.name, ()))]
    rule = f'{{apiGroups: ["{action.group}"], resources: [{action.resource}], verbs: [{action.verb}]}}'
    for grant in bound:
        if grant.rules is None and snapshot.has_all(grant.role.kind, grant.role.namespace):
            return (
                f"{grant.binding.ref} names {grant.role}, which does not exist",
                f"Create {grant.role} with the rule {rule}.",
            )
        if grant.allows(action._replace(namespace=grant.binding.namespace)):
            scope = (
                f"a RoleBinding in {action.namespace}" if action.namespace else "a ClusterRole and a ClusterRoleBinding"
            )
            return f"{grant.binding.ref} allows that only in {grant.binding.namespace}", f"Grant it through {scope}."
    account = user.name.rpartition(":")[2]
    for grant in (each for each in grants(snapshot) if each not in bound and each.allows(action)):
        if near := [
            each for each in grant.subjects if str(each["name"]) == account or (grant.binding.namespace and not bound)
        ]:
            named = Ref(*(str(near[0][field]) for field in ("kind", "namespace", "name")))
            fact = f"{grant.binding.ref} would allow that, but names {named}"
            return fact, f"Add {user.name} to the subjects of {grant.binding.ref}, or correct serviceAccountName."
    if bound:
        return (
            f"its roles have no such rule: {listing(str(each.role) for each in bound)}",
            f"Add the rule {rule} to {bound[0].role}.",
        )
    return f"no binding names {user.name}", f"Bind it to a role with the rule {rule}."


@explains(of=FailingContainer)
def security_context_forbids(case: Case, container: FailingContainer) -> Proposals:
    known = known_message(case)
    if known is None or known.meaning.signature.code != "permission-denied" or container.pod.pasted:
        return
    spec, said = spec_of(case.snapshot, container.pod).fields, known.message.text
    own = next(
        (
            each
            for each in spec["initContainers"].items + spec["containers"].items
            if str(each["name"]) == container.status.name
        ),
        Fields(None),
    )
    context, of_pod = own["securityContext"], spec["securityContext"]
    user = str(context["runAsUser"] or of_pod["runAsUser"])
    mounts = [
        each
        for each in own["volumeMounts"].items
        if str(each["mountPath"]).rstrip("/") in said and str(each["mountPath"]) != "/"
    ]
    is_read_only = "read-only" in said.lower()
    if is_read_only and mounts:
        fact, advice = (
            f"it writes to its volume {mounts[0]['name']}",
            "Mount a writable volume there: ConfigMaps and Secrets never are.",
        )
    elif is_read_only and context["readOnlyRootFilesystem"].value is True:
        fact, advice = "it has readOnlyRootFilesystem: true", "Mount an emptyDir where it writes."
    elif mounts and not of_pod["fsGroup"]:
        fact = f"it runs as user {user or 'of its image'}, and has no fsGroup for its volume {mounts[0]['name']}"
        advice = (
            f"Set securityContext.fsGroup{': ' + user if user else ''} in the pod's spec, or change the volume's owner."
        )
    elif dropped := context["capabilities"]["drop"].strings:
        fact, advice = (
            f"it drops the capabilities {listing(dropped)}",
            "Add the capability that it needs, or use an image that runs unprivileged.",
        )
    elif user:
        fact, advice = f"it runs as user {user}", ""
    else:
        return
    candidate = candidate_for(case, known, case.owner)
    yield structs.replace(
        candidate, evidence=[*candidate.evidence, Evidence("spec", fact)], advice=advice or candidate.advice
    )
