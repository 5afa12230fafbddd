"""What is known about libraries, as data. A library belongs here once every file that it opens is accounted for.

Their own files are no inputs, since their versions are in every cache key. Native code from any other library is
followed by its system calls on Linux, and elsewhere makes a page run in every build. tests/execute/test_libraries.py
checks both against strace.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple


class Calendar(Enum):
    """What it means when a library asks for the date."""

    COMPUTES = auto()  # results follow the clock, as with pandas' "now"
    STAMPS = auto()  # results carry the date, and hold for the day
    UNUSED = auto()  # it goes only into logs, timings and the metadata of files


class Access(Enum):
    READS = auto()  # a file, or all of a folder
    READS_FAMILY = auto()  # a file, and others whose names extend it, such as train.txt.weight
    WRITES = auto()
    FETCHES = auto()  # the addresses in a chart's specification


class NativeCall(NamedTuple):
    """A function that hands a path to native code, where Python's hooks can't follow."""

    module: str
    function: str
    access: Access
    parameter: str
    position: int = 0  # counting self


class Library(NamedTuple):
    companions: tuple[str, ...] = ()  # packages that come with it, of which the same holds
    calendar: Calendar = Calendar.STAMPS
    native_calls: tuple[NativeCall, ...] = ()
    indirect_only: bool = False  # accounted for as other known libraries use it, but not in a page's own hands
    machine_probes: tuple[str, ...] = ()  # modules that start programs only to ask about the machine
    launchers: tuple[str, ...] = ()  # modules that start Python workers, which are tracked in their turn
    handshakes: tuple[str, ...] = ()  # modules whose get_preparation_data() is the first thing such a worker reads
    scratch: tuple[str, ...] = ()  # how the names of its private temporary folders begin
    preload: tuple[str, ...] | None = None  # where it is safe to load before a fork: the slow modules that it needs


class Setting(NamedTuple):
    """State that a module keeps to itself, which a snapshot must carry. Both functions get the module."""

    get: Callable[[Any], Any]
    set: Callable[[Any, Any], object]


READS, READS_FAMILY, WRITES, FETCHES = Access

PYTHON = Library(
    machine_probes=("platform", "ctypes.util", "uuid"),
    launchers=("multiprocessing",),
    handshakes=("multiprocessing.spawn",),
    scratch=("pym-",),
)
# The parts of the standard library that ask for the date only to stamp a log or an archive.
PYTHON_STAMPERS = ("logging", "zipfile", "gzip", "tarfile", "_strptime", "multiprocessing")

LIBRARIES = {
    "cutline": Library(
        ("jinja2", "markupsafe", "yaml", "_yaml", "math_core", "pygments", "cloudpickle"),
        Calendar.UNUSED,
    ),
    "IPython": Library(
        (
            *("traitlets", "prompt_toolkit", "wcwidth", "jedi", "parso", "matplotlib_inline", "decorator"),
            *("stack_data", "executing", "asttokens", "pure_eval", "pexpect", "ptyprocess", "colorama"),
        ),
        Calendar.UNUSED,
    ),
    "packaging": Library(("six", "typing_extensions", "psutil", "tqdm", "wrapt", "attr", "attrs"), Calendar.UNUSED),
    "numpy": Library(machine_probes=("numpy.testing",), preload=()),
    "pandas": Library(
        ("pytz", "tzdata", "bottleneck", "numexpr", "narwhals", "tabulate"),
        Calendar.COMPUTES,
        native_calls=(
            NativeCall("pandas.io.parquet", "read_parquet", READS, "path"),
            NativeCall("pandas.io.parquet", "to_parquet", WRITES, "path", 1),
            NativeCall("pandas.io.feather_format", "read_feather", READS, "path"),
            NativeCall("pandas.io.feather_format", "to_feather", WRITES, "path", 1),
            NativeCall("pandas.io.orc", "read_orc", READS, "path"),
            NativeCall("pandas.io.orc", "to_orc", WRITES, "path", 1),
        ),
    ),
    "dateutil": Library(calendar=Calendar.STAMPS),  # today fills in what a date leaves out
    "openpyxl": Library(("et_xmlfile",), Calendar.UNUSED),
    "python_calamine": Library(indirect_only=True),
    "pyarrow": Library(
        indirect_only=True,
        native_calls=(  # pandas' engine="pyarrow" may pass the path on
            NativeCall("pyarrow.json", "read_json", READS, "input_file"),
            NativeCall("pyarrow.csv", "read_csv", READS, "input_file"),
        ),
    ),
    "matplotlib": Library(
        ("mpl_toolkits", "pylab", "contourpy", "cycler", "fontTools", "kiwisolver", "pyparsing"),
        Calendar.UNUSED,
        machine_probes=("matplotlib.font_manager",),
        preload=(),
    ),
    "PIL": Library(
        calendar=Calendar.UNUSED, native_calls=(NativeCall("PIL._imagingft", "getfont", READS, "filename"),)
    ),
    "scipy": Library(
        calendar=Calendar.UNUSED,
        native_calls=(
            NativeCall("scipy.io._fast_matrix_market", "mmread", READS, "source"),
            NativeCall("scipy.io._fast_matrix_market", "mminfo", READS, "source"),
            NativeCall("scipy.io._fast_matrix_market", "mmwrite", WRITES, "target"),
        ),
        preload=(),
    ),
    "sklearn": Library(
        ("threadpoolctl",),
        Calendar.UNUSED,
        machine_probes=("threadpoolctl",),
        preload=("scipy.stats", "sklearn.metrics"),
    ),
    "joblib": Library(
        ("loky",),
        Calendar.UNUSED,
        machine_probes=("joblib.externals.loky", "loky"),
        launchers=("joblib.externals.loky", "loky"),
        handshakes=("joblib.externals.loky.backend.spawn", "loky.backend.spawn"),
        scratch=("joblib_memmapping_folder_",),
    ),
    "statsmodels": Library(("patsy", "formulaic", "interface_meta"), Calendar.STAMPS, preload=("scipy.stats",)),
    "seaborn": Library(preload=("matplotlib.pyplot", "scipy.stats", "seaborn")),
    "sympy": Library(("mpmath", "gmpy2", "flint"), preload=("sympy",)),
    "networkx": Library(preload=("networkx",)),
    "datascience": Library(("folium", "branca", "xyzservices"), preload=("matplotlib.pyplot", "datascience")),
    "plotly": Library(("_plotly_utils", "orjson"), preload=()),
    "altair": Library(("jsonschema", "jsonschema_specifications", "referencing", "rpds"), preload=("altair",)),
    "vl_convert": Library(
        native_calls=tuple(
            NativeCall("vl_convert", f"{grammar}_to_{form}", FETCHES, parameter)
            for grammar, parameter in (("vegalite", "vl_spec"), ("vega", "vg_spec"))
            for form in ("svg", "png", "jpeg", "pdf", "scenegraph")
        )
    ),
    "numba": Library(("llvmlite",), Calendar.UNUSED, preload=("numba",)),
    "shapely": Library(),
    "requests": Library(("urllib3", "certifi", "charset_normalizer", "idna"), Calendar.UNUSED),
    "xgboost": Library(
        calendar=Calendar.UNUSED,
        native_calls=(
            NativeCall("xgboost.core", "DMatrix.__init__", READS_FAMILY, "data", 1),
            NativeCall("xgboost.core", "DMatrix.save_binary", WRITES, "fname", 1),
            NativeCall("xgboost.core", "Booster.load_model", READS, "fname", 1),
            NativeCall("xgboost.core", "Booster.save_model", WRITES, "fname", 1),
            NativeCall("xgboost.core", "Booster.get_dump", READS, "fmap", 1),
            NativeCall("xgboost.core", "Booster.get_score", READS, "fmap", 1),
        ),
        preload=("scipy.stats", "sklearn.metrics"),
    ),
    "lightgbm": Library(
        calendar=Calendar.UNUSED,
        native_calls=(
            NativeCall("lightgbm.basic", "Dataset.__init__", READS_FAMILY, "data", 1),
            NativeCall("lightgbm.basic", "Dataset.save_binary", WRITES, "filename", 1),
            NativeCall("lightgbm.basic", "Booster.__init__", READS, "model_file", 3),
            NativeCall("lightgbm.basic", "Booster.predict", READS, "data", 1),
            NativeCall("lightgbm.basic", "Booster.save_model", WRITES, "filename", 1),
            NativeCall("lightgbm.basic", "_param_dict_to_str", READS, "data"),  # such as forcedsplits_filename
        ),
        preload=("scipy.stats", "sklearn.metrics"),
    ),
    "torch": Library(
        ("torchgen", "functorch", "filelock", "fsspec", "opt_einsum"),
        Calendar.UNUSED,
        native_calls=(
            NativeCall("torch.serialization", "save", WRITES, "f", 1),
            NativeCall("torch.jit._serialization", "load", READS, "f"),
            NativeCall("torch.jit._script", "RecursiveScriptModule.save", WRITES, "f", 1),
            NativeCall("torch.export", "load", READS, "f"),
            NativeCall("torch.export", "save", WRITES, "f", 1),
            NativeCall("torch", "from_file", READS, "filename"),
        ),
        scratch=("torchinductor_",),
        preload=("torch",),
    ),
}

# Slow modules that many pages share, the most widely needed first. Each is loaded in a process of its own.
SHARED_MODULES = (
    *("matplotlib.pyplot", "scipy.stats", "datascience", "sklearn.metrics", "seaborn", "scipy.optimize", "torch"),
    *("statsmodels.api", "numba", "sympy", "networkx", "plotly.express", "altair"),
)
# A module with one of these in its name changes other modules as it loads, so the moment matters.
NEVER_PRELOADED = ("experimental", "backends", "testing", "interactive")

# Functions of libraries that ask for the date and keep nothing of it.
DISCARD_THE_DATE = ("_guess_datetime_format_for_array",)  # in pandas 2.2
# Modules with a seed() for a generator of their own, whose state a fork would inherit.
RESEEDED = ("numpy.random", "torch")
SETTINGS = {
    "random": Setting(lambda m: m.getstate(), lambda m, state: m.setstate(state)),
    "decimal": Setting(lambda m: m.getcontext(), lambda m, context: m.setcontext(context)),
    "numpy": Setting(
        lambda m: (m.get_printoptions(), m.geterr()),
        lambda m, state: (m.set_printoptions(**state[0]), m.seterr(**state[1])),
    ),
    "numpy.random": Setting(lambda m: m.get_state(), lambda m, state: m.set_state(state)),
    "matplotlib": Setting(lambda m: dict(dict.items(m.rcParams)), lambda m, values: dict.update(m.rcParams, values)),
    "pandas._config.config": Setting(lambda m: m._global_config, lambda m, options: m._global_config.update(options)),
    "sklearn": Setting(lambda m: m.get_config(), lambda m, options: m.set_config(**options)),
    "matplotlib.colors": Setting(  # seaborn's themes change what "r" and "b" mean
        lambda m: dict(m.get_named_colors_mapping()),
        lambda m, colours: (m.get_named_colors_mapping().update(colours), m.colorConverter.cache.clear()),
    ),
    "plotly.io": Setting(lambda m: m.templates.default, lambda m, name: setattr(m.templates, "default", name)),
    "IPython": Setting(
        lambda m: m.get_ipython().display_formatter.formatters["text/plain"].float_precision,
        lambda m, digits: (
            m.get_ipython().display_formatter.formatters["text/plain"].set_trait("float_precision", digits)
        ),
    ),
    "mpmath": Setting(lambda m: m.mp.prec, lambda m, bits: setattr(m.mp, "prec", bits)),
    "torch": Setting(
        lambda m: (m.get_rng_state(), m.get_default_dtype(), m.is_grad_enabled()),
        lambda m, state: (m.set_rng_state(state[0]), m.set_default_dtype(state[1]), m.set_grad_enabled(state[2])),
    ),
}

BY_PACKAGE = {package: library for name, library in LIBRARIES.items() for package in (name, *library.companions)}
_ALL = (PYTHON, *LIBRARIES.values())
NATIVE_CALLS = [call for library in _ALL for call in library.native_calls]
HANDSHAKES = [module for library in _ALL for module in library.handshakes]
MAY_START_PROGRAMS: tuple[str, ...] = tuple(
    module for library in _ALL for module in (*library.machine_probes, *library.launchers)
)
SCRATCH = tuple(start for library in _ALL for start in library.scratch)
