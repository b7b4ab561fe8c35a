from pathlib import Path

import pytest

pytestmark = pytest.mark.pure

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("top", ["cdp_proxy", "discovery", "maintenance", "tests", "benchmarks", "docs"])
def test_no_folder_has_more_than_twenty_files(top):
    folders = [ROOT / top, *(each for each in (ROOT / top).rglob("*") if each.is_dir())]
    ours = [each for each in folders if not {"__pycache__", ".cache"} & set(each.relative_to(ROOT).parts)]
    sizes = {str(each.relative_to(ROOT)): sum(path.is_file() for path in each.iterdir()) for each in ours}
    assert {name: size for name, size in sizes.items() if size > 20} == {}
