"""Compiles the kernel. Where that fails, as without a C compiler, the install goes on and the source is run."""

import runpy
import sysconfig

from Cython.Build import cythonize
from setuptools import Extension, setup

# The C types are those of the .pxd files, and what follows from them. Python's `int` in the source is for mypy.
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
}

# The compiler then counts bits with one instruction, which x86 processors have had since 2008.
FLAGS = ["-mpopcnt"] if sysconfig.get_platform().endswith("x86_64") else []
# Python's own flags ask for debugging information, which takes a third of the time.
FLAGS += [] if sysconfig.get_platform().startswith("win") else ["-g0"]

modules = [
    Extension(f"abandekit.kernel.{name}", [f"abandekit/kernel/{name}.py"], extra_compile_args=FLAGS)
    for name in runpy.run_path("abandekit/kernel/__init__.py")["MODULES"]
]
compiled = cythonize(modules, build_dir="build", compiler_directives=DIRECTIVES)
for module in compiled:
    module.optional = True
setup(ext_modules=compiled, options={"build_ext": {"parallel": len(compiled)}})
