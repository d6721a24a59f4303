"""The report's files. Tasks write all of them, so the driver holds no paper's text."""

from upath import UPath

from termatlas.stages.stage import Run
from termatlas.store.result import Result


def report(run: Run, result: Result, folder: UPath) -> str:
    """Fills `folder`, and returns the page that belongs beside it."""
    from termatlas.report.site import index_page
    from termatlas.report.tasks import write_report

    write_report(result, folder, run.cluster.map)
    return index_page(folder.name)
