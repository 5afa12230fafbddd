"""A live page is the learner's notebook in another form: its cells, their checks, and what they need."""

from cutline.article import LiveCell, LivePage
from cutline.document.assembly import Document
from cutline.live import distribution
from cutline.page import tree
from cutline.write.live_needs import find_packages, hidden_names, parse_all, unpublished_files
from cutline.write.notebook import beside_held_checks, cell_nodes, data_files, folder_to_enter


def live_page(document: Document) -> LivePage | None:
    """None without a cell to run. Adds warnings of what won't work in a browser."""
    found = cell_nodes(document, document.all_nodes, solutions=False)
    nodes = sorted((node for node in found if node.cell.language == "python"), key=lambda node: node.step)
    if not nodes:
        return None
    parsed = parse_all(node.cell for node in nodes)
    files = data_files(document.page)
    # Imports load those that Pyodide has.
    requirements = [name for name in document.page.offer.packages if not distribution.is_in_pyodide(name)]
    packages, from_pypi = find_packages(parsed, files, requirements, document.faults)
    document.faults += [*hidden_names(document.page, parsed), *unpublished_files(parsed, files)]
    return LivePage(
        cells=_with_checks(nodes, document),
        folder=folder_to_enter(document.page),
        files=files,
        requirements=requirements,
        from_pypi=from_pypi,
        kilobytes=sum(package.kilobytes for package in packages),
        is_size_known=all(package.kilobytes for package in packages),
        uses_pypi=any(package.is_from_pypi for package in packages),
    )


def _with_checks(nodes: list[tree.CodeCell], document: Document) -> list[LiveCell]:
    """A check runs after the cell above it. In a task that has none, it gets an empty one to answer in."""
    boxes = (node for node in tree.walk(document.all_nodes) if isinstance(node, tree.Box))
    tasks = (box for box in boxes if box.kind in ("task", "exercise"))
    task_of = {node.step: task for task in tasks for node in tree.walk([task]) if isinstance(node, tree.CodeCell)}
    on_page = {node.step for node in tree.walk(document.nodes) if isinstance(node, tree.CodeCell)}
    partial_checks = beside_held_checks(document)
    cells: list[LiveCell] = []
    starters: dict[tree.Box, int] = {}  # the position of each task's latest that has no check yet
    for node in nodes:
        options, task = node.cell.options, task_of.get(node.step)
        if options.role != "check":
            cell = LiveCell(node.step, node.cell.source, [], len(cells), options.is_optional, options.error)
            cells.append(cell._replace(is_for_slides=node.step not in on_page))
            if task and options.role == "starter":
                starters[task] = len(cells) - 1
            continue
        if not cells or (task and task_of.get(cells[-1].step) is not task):
            cells.append(LiveCell(node.step, "", [], len(cells)))
        cells[-1].checks.append(node.cell.source)
        if node.cell.at in partial_checks:
            cells[-1] = cells[-1]._replace(has_held_checks=True)
        if task in starters:
            position = starters.pop(task)
            cells[position] = cells[position]._replace(last=len(cells) - 1)
    return cells
