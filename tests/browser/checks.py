"""What every screen must pass."""

from axe_playwright_python.sync_playwright import Axe

SMALL_TARGETS = """() => Array
  .from(document.querySelectorAll('button, a[href], input, select, summary, [role=button]'))
  .filter((control) => control.checkVisibility())
  .map((control) => [control.ariaLabel || control.textContent, control.getBoundingClientRect()])
  .filter(([, box]) => box.width > 1 && Math.min(box.width, box.height) < 43.5)
  .map(([name, box]) => `${name}: ${box.width} × ${box.height}`)"""


def assert_usable(page):
    """No serious axe-core finding, no target under 44 px, and nothing off the side of the screen."""
    axe = Axe("0") if page.evaluate("'axe' in window") else Axe()  # the script is loaded once a page
    violations = axe.run(page).response["violations"]
    serious = [
        f"{violation['id']}: {node['html']} {node['failureSummary']}"
        for violation in violations
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert not serious, "\n".join(serious)
    small = page.evaluate(SMALL_TARGETS)
    assert not small, small
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
