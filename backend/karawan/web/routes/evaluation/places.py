"""Which release or test set a request is about."""

from dataclasses import dataclass

from karawan.accounts.models import User
from karawan.errors import NotFound
from karawan.evaluation import outside
from karawan.evaluation.targets import Outside, ReleaseSplit, Target
from karawan.releases import versions
from karawan.releases.models import Split
from karawan.web.access import Visit


@dataclass(frozen=True)
class Place:
    target: Target
    path: str
    query: str = ""

    def url(self, rest: str = "") -> str:
        return self.path + rest + self.query


def of(visit: Visit[User]) -> Place:
    named = visit.request.path_params
    if "name" in named:
        outside_set = outside.get(visit.session, named["name"])
        return Place(Outside(outside_set), f"/test-sets/{outside_set.name}/evaluation")
    release = versions.get(visit.session, named["version"])
    split = visit.request.query_params.get("split", Split.TEST)
    if split not in (Split.TEST, Split.DEV):
        raise NotFound("There is no such page.")
    query = "" if split == Split.TEST else f"?split={split}"
    return Place(ReleaseSplit(release, Split(split)), f"/releases/{release.version}/evaluation", query)
