# SPDX-License-Identifier: MIT
"""Runs piglit's tests of OpenGL 1.0 to 2.1, OpenGL ES 2.0, their shading languages and integers."""

import ast
import gzip
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from results import Result, SetupError

PROFILES = ("opengl", "shader", "glslparser")

# piglit's oldest tests of GLSL are not filed under a version.
SECTIONS = {
    "piglit GL": re.compile(r"spec@!opengl [12]\.\d@"),
    "piglit ES": re.compile(r"spec@!opengl es 2\.0@"),
    "piglit GLSL": re.compile(
        r"spec@(glsl-(1\.[12]0|es-1\.00)|scope_limits_in_loop)@|shaders@|glslparsertest@"
    ),
    "piglit EXT": re.compile(r"spec@ext_(gpu_shader4|texture_integer)@"),
}
LATEST_GLSL = 1.2

# These wait for a window to be shown, which surfaceless EGL never does, but also run without one.
WITHOUT_WINDOW = re.compile(
    r"@(linestipple|tex3d-maxsize|glsl-fs-textureenvcolor-statechange|fbo_integer_precision_clear)$"
)

# The others that need a window, a test of leaks that uploads 20 GB, and those that use array
# textures without asking for them.
LEFT_OUT = re.compile(
    r"@(depthstencil-default_fb-|gl-1\.0-(drawbuffer-modes|front-invalidate-back|swapbuffers-behavior)"
    r"|masked-clear|ppgtt_memory_alignment|read-front|windowoverlap|streaming-texture-leak"
    r"|tex-miplevel-selection gpu4.* \w+array)"
)

STATUSES = {"pass": "pass", "warn": "pass", "skip": "skip"}


class Piglit:
    batch_size = 1

    def __init__(self, folder: Path, timeout: float) -> None:
        self.folder = folder.resolve()
        self.timeout = timeout
        self.environment = os.environ | {
            "PIGLIT_PLATFORM": "surfaceless_egl",
            "PIGLIT_SOURCE_DIR": str(self.folder),
            "LD_LIBRARY_PATH": f"{os.environ.get('LD_LIBRARY_PATH', '')}:{self.folder}/lib",
        }
        self.commands: dict[str, list[str]] = {}

        for profile in PROFILES:
            path = self.folder / "tests" / f"{profile}.xml.gz"
            if not path.is_file():
                raise SetupError(f"{folder} does not hold piglit: {path.name} is missing")
            with gzip.open(path) as file:
                for test in ElementTree.parse(file).iter("Test"):
                    self.add(test)

    def add(self, test: ElementTree.Element) -> None:
        name = test.attrib["name"]
        if not self.section(name) or LEFT_OUT.search(name):
            return

        options = {option.attrib["name"]: option.attrib["value"] for option in test.iter("option")}
        if name.startswith("glslparsertest@") and float(options["shader_version"]) > LATEST_GLSL:
            return

        self.commands[name] = self.command(test, options)

    def command(self, test: ElementTree.Element, options: dict[str, str]) -> list[str]:
        program, *arguments = ast.literal_eval(options["command"])

        if test.attrib["type"] == "gl_builtin":
            arguments[0] = f"tests/{arguments[0]}"
        if test.attrib["type"] != "glsl_parser":
            arguments.append("-auto")
            if options["run_concurrent"] == "True" or WITHOUT_WINDOW.search(test.attrib["name"]):
                arguments.append("-fbo")
        return [str(self.folder / "bin" / program), *arguments]

    @staticmethod
    def group(name: str) -> str:
        return "@".join(name.split("@")[:-1])

    @staticmethod
    def section(name: str) -> str:
        return next((section for section, names in SECTIONS.items() if names.match(name)), "")

    def names(self) -> list[str]:
        return sorted(self.commands)

    def run(self, names: list[str]) -> Iterator[Result]:
        for name in names:
            try:
                process = subprocess.run(
                    self.commands[name],
                    cwd=self.folder,
                    env=self.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    text=True,
                    errors="replace",
                    timeout=self.timeout,
                )
            except subprocess.TimeoutExpired:
                yield Result(name, "hang")
                continue

            verdicts = re.findall(r'^PIGLIT: \{"result": "(\w+)"', process.stdout, re.M)
            status = STATUSES.get(verdicts[-1], "fail") if verdicts else "crash"
            log = " ".join(self.commands[name]) + "\n" + process.stdout
            yield Result(name, "crash" if process.returncode < 0 else status, log)
