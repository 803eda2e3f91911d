import subprocess
import sys

import rrsf


def test_dir_lists_exactly_the_public_names():
    names = [name for name in dir(rrsf) if not name.startswith("__")]
    assert names == sorted(rrsf.__all__)
    assert all(callable(getattr(rrsf, name)) for name in names)


def test_dir_does_not_import_the_lazily_loaded_modules():
    code = "import sys, rrsf; dir(rrsf); assert not {'numba', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
