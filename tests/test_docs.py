import re

from typer.main import get_command

from karawan.cli.main import app
from karawan.core.options import Options
from karawan.core.settings import EnvironmentSettings
from karawan.runtime import features
from tests.support import routes
from tests.support.needs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "".join(page.read_text() for page in PAGES)


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, [param.opts[0] for param in command.params if param.opts[0].startswith("--")]


def test_every_command_and_option_is_documented():
    lines = (ROOT / "docs/cli.md").read_text().splitlines()
    for name, options in commands(get_command(app)):
        usage = " ".join(line for line in lines if re.search(rf"`{name}[ `]", line))
        usage = usage.replace("WHERE", "--release --split --test-set")
        assert usage, name
        assert not [option for option in options if option not in usage], name


def test_every_variable_is_documented():
    features.import_each("settings")
    page = (ROOT / "docs/settings.md").read_text()
    for group in EnvironmentSettings.__subclasses__():
        for field in group.model_fields:
            assert f"`{(group.model_config['env_prefix'] + field).upper()}`" in page


def test_every_campaign_setting_is_documented():
    features.import_each("options")
    titles = [field.title for group in Options.__subclasses__() for field in group.model_fields.values()]
    assert not [title for title in titles if f"| {title} |" not in (ROOT / "docs/settings.md").read_text()]


def test_every_route_of_the_api_is_documented(app):
    def plain(text):
        return re.sub(r"{\w+}|\bVERSION\b", "{}", text)

    paths = {path for _method, path, _gates in routes.gates(app) if path.startswith("/api/")}
    assert not [path for path in paths if not re.search(re.escape(plain(path)) + "[`?]", plain(MANUAL))]


def test_links_between_pages_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
    assert not [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()]
