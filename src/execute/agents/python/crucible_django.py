"""Does under pytest what `manage.py test` does, for a project that does not set Django up by itself."""

import contextlib
import json
import os
import sys

GIVEN = json.loads(os.environ.pop("CRUCIBLE_DJANGO", "null"))


def set_up():
    """Returns Django's test runner, if it was ours to make."""
    if not GIVEN:
        return None
    import django
    from django.apps import apps
    from django.conf import settings

    if apps.ready or settings.configured:
        return None
    sys.path.insert(0, GIVEN["folder"])
    os.environ["DJANGO_SETTINGS_MODULE"] = GIVEN["settings"]
    django.setup()
    # Only now, as in manage.py: its signal receivers must come after those of the models.
    from django.test.utils import get_runner

    runner = get_runner(settings)(verbosity=0, interactive=False)
    runner.setup_test_environment()
    return runner


@contextlib.contextmanager
def databases(runner, items):
    """Creates the test databases that these tests ask for."""
    if runner is None:
        yield
        return
    from django.db import connections

    wanted = [getattr(getattr(item, "cls", None), "databases", ()) for item in items]
    aliases = {alias for named in wanted for alias in (connections if named == "__all__" else named)}
    created = runner.setup_databases(aliases=aliases)
    try:
        yield
    finally:
        runner.teardown_databases(created)
