"""Pages that use native libraries stay cached, and every file that those libraries open is recorded.

A library's page joins in wherever it is installed. CI has those of the "native" extra, and lacks XGBoost, LightGBM and
PyTorch, which are too large.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
import scipy.io
from PIL import Image
from support import Course, cutline, hidden

# Each page has a folder of its own, with the files that `write_data` makes.
PAGES = {
    "pandas parquet": "import pandas as pd; pd.read_parquet('v.parquet'), pd.read_parquet('parts')",
    "pandas formats": """
        import pandas as pd
        pd.read_feather('v.feather'), pd.read_excel('v.xlsx'), pd.read_csv('v.csv', engine='pyarrow')
        pd.to_datetime(['2020-01-02', '2021-03-04']), pd.to_datetime(pd.Series(['3 March 2020']))
        rows = pd.read_csv('v.csv')
        rows.to_parquet('made.parquet'), rows.to_feather('made.feather'), rows.to_orc('made.orc')
        rows.to_excel('made.xlsx'), rows.to_pickle('made.pickle.gz'), rows[:2].to_parquet('made', partition_cols=['v'])
        pd.read_orc('v.orc')
    """,
    "cutline": "read_table('v.parquet'), read_table('v.xlsx'), read_table('v.csv')",
    "numpy": "import numpy as np; np.load('v.npy', mmap_mode='r').sum(), np.fromfile('v.csv', dtype='u1').sum()",
    "scipy": "import scipy.io, scipy.stats; scipy.io.mmread('v.mtx').sum(), scipy.io.loadmat('v.mat')['v'].sum()",
    "sklearn data": """
        from sklearn import cluster, datasets, ensemble, linear_model, model_selection, pipeline, preprocessing
        x, y = datasets.load_iris(return_X_y=True)
        cluster.KMeans(2, random_state=0).fit(x), ensemble.HistGradientBoostingClassifier(max_iter=2).fit(x, y)
        model = pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression())
        model_selection.GridSearchCV(model, {'logisticregression__C': [1, 2]}, cv=2).fit(x, y)
        datasets.load_svmlight_file('v.svm')[0].shape
    """,
    "joblib": """
        import joblib, numpy as np, pandas as pd
        from sklearn.model_selection import cross_val_score
        from sklearn.tree import DecisionTreeClassifier
        cross_val_score(DecisionTreeClassifier(), np.ones((20, 10_000)), [0, 1] * 10, n_jobs=2)
        joblib.Parallel(2)(joblib.delayed(pd.read_parquet)(name) for name in ('v.parquet', 'parts'))
    """,
    "multiprocessing": """
        import multiprocessing, pathlib
        for method, name in zip(multiprocessing.get_all_start_methods(), ('v.csv', 'v.svm', 'v.mtx')):
            with multiprocessing.get_context(method).Pool(1) as pool:
                pool.apply(pathlib.Path(name).read_text)
    """,
    "statsmodels": """
        import pandas as pd, statsmodels.formula.api as smf
        print(smf.ols('v ~ w', pd.read_csv('v.csv')).fit().summary())
    """,
    "seaborn": "import pandas as pd, seaborn as sns; sns.regplot(pd.read_csv('v.csv'), x='v', y='w', seed=1);",
    "matplotlib": """
        import matplotlib.pyplot as plt, pathlib
        plt.style.use('./v.mplstyle')
        plt.plot([1, 2]); plt.xlabel('time(s)', font=pathlib.Path('v.ttf'))
        for name in ('made.png', 'made.svg', 'made.pdf'): plt.savefig(name)
    """,
    "PIL": "from PIL import ImageFont; ImageFont.truetype('v.ttf', 12).getlength('a')",
    "sympy": "import sympy; str(sympy.integrate(sympy.sympify(open('v.txt').read())))",
    "networkx": "import networkx as nx; len(nx.read_edgelist('v.csv', delimiter=','))",
    "plotly": "import pandas as pd, plotly.express as px; px.line(pd.read_csv('v.csv'), x='v', y='w')",
    "altair": "import altair as alt, pandas as pd; alt.Chart(pd.read_csv('v.csv')).mark_line().encode(x='v', y='w')",
    "datascience": "from datascience import Table; Table.read_table('v.csv').num_rows",
    "numba": """
        import numba, numpy as np, compiled
        numba.njit(cache=True, parallel=True)(lambda values: values.sum())(np.load('v.npy')), compiled.twice(2)
        numba.vectorize(['f8(f8)'], cache=True)(lambda value: value)(1.0)
    """,
    "shapely": "import shapely; shapely.from_wkt(open('v.wkt').read()).buffer(1).area",
    "tempfile": """
        import os, shutil, tempfile
        with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile(), tempfile.TemporaryFile():
            shutil.copy('v.csv', folder)
            open(os.path.join(folder, os.listdir(folder)[0])).read()
    """,
    "xgboost": """
        import xgboost
        xgboost.train({}, xgboost.DMatrix('v.svm?format=libsvm'), 2).save_model('made.json')
        xgboost.XGBClassifier(n_estimators=2).fit([[0], [1]], [0, 1]), xgboost.Booster(model_file='made.json');
    """,
    "lightgbm": """
        import lightgbm
        lightgbm.train({'verbose': -1}, lightgbm.Dataset('v.svm'), 2).save_model('made.txt')
        lightgbm.Booster(model_file='made.txt').predict('v.svm')
        lightgbm.LGBMClassifier(n_estimators=2, verbose=-1).fit([[0], [1]], [0, 1]);
    """,
    "torch": """
        import torch
        net = torch.nn.Linear(1, 1)
        optimiser = torch.optim.Adam(net.parameters())
        for x in torch.utils.data.DataLoader(torch.ones(4, 1), num_workers=1):
            net(x).sum().backward(); optimiser.step()
        torch.save(net.state_dict(), 'made.pt'); torch.load('made.pt')
        torch.from_file('v.npy', size=2, dtype=torch.uint8)
    """,
}
# These are followed by their system calls. Each reads a file that `write_data` makes with the same library.
WATCHED_PAGES = {
    "polars": """
        import polars as pl
        pl.scan_parquet('parts/*.parquet').collect().write_csv('made.csv'), pl.read_csv('v.csv').height
    """,
    "duckdb": """import duckdb; duckdb.sql("select sum(v) from 'v.parquet'").fetchall()""",
    "sqlite3": """
        import sqlite3
        database = sqlite3.connect(':memory:')
        database.execute("attach 'v.db' as v"); database.execute('select sum(v) from v.t').fetchall()
    """,
    "pyarrow": """
        import pyarrow.dataset, pyarrow.parquet
        pyarrow.parquet.write_table(pyarrow.dataset.dataset('parts').to_table(), 'made.parquet')
    """,
    "h5py": "import h5py; h5py.File('v.h5')['v'][:].sum()",
    "netCDF4": "import netCDF4; netCDF4.Dataset('v.nc')['v'][:].sum()",
    "xarray": "import xarray; float(xarray.open_dataset('v.nc')['v'].sum())",
    "geopandas": """
        import geopandas
        geopandas.read_file('v.shp').to_crs(3857).plot(); len(geopandas.read_file('v.gpkg'))
    """,
    "rasterio": "import rasterio; rasterio.open('v.tif').read().sum()",
    "skimage": "import skimage.filters, skimage.io; skimage.filters.sobel(skimage.io.imread('v.png')).sum()",
}
PAGES |= WATCHED_PAGES if sys.platform == "linux" else {}
PAGES = {name.replace(" ", "-"): code for name, code in PAGES.items() if find_spec(name.split()[0])}
WRITERS = {
    "h5py": "h5py.File('v.h5', 'w')['v'] = [1, 2]",
    "netCDF4": "with netCDF4.Dataset('v.nc', 'w') as file: file.createVariable('v', 'f8')[:] = 1",
    "geopandas": "for name in ('v.shp', 'v.gpkg'): geopandas.GeoSeries.from_xy([1], [2], crs=4326).to_file(name)",
    "rasterio": "rasterio.open('v.tif', 'w', 'GTiff', 2, 2, 1, 'EPSG:4326', dtype='uint8').close()",
}
BUILD = """
import json, sys
from pathlib import Path
from cutline.execute.pool import Pool
from cutline.course.finding import find_course
from cutline.pipeline.phases import build
from cutline.pipeline.progress import Progress
root = Path(sys.argv[1])
with Pool() as pool:
    outcome = build(find_course(root), root / "site", pool, Progress())
assert not outcome.faults, outcome.faults
(root.parent / "inputs.json").write_text(json.dumps(list(outcome.inputs)))
"""


def write_data(folder):
    (folder / "parts").mkdir(parents=True)
    frame = pd.DataFrame({"v": np.arange(30), "w": np.arange(30) ** 2})
    frame.to_csv(folder / "v.csv", index=False)
    frame.to_excel(folder / "v.xlsx", index=False)
    frame.to_orc(folder / "v.orc")
    frame.to_feather(folder / "v.feather")
    for name in ("v.parquet", "parts/0.parquet", "parts/1.parquet"):
        frame.to_parquet(folder / name)
    np.save(folder / "v.npy", frame["v"])
    scipy.io.mmwrite(folder / "v.mtx", np.eye(2))
    scipy.io.savemat(folder / "v.mat", {"v": np.eye(2)})
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/cmr10.ttf"), folder / "v.ttf")
    for name, text in {
        "v.svm": "0 1:1\n1 1:2\n" * 30,
        "v.svm.weight": "1\n" * 60,
        "v.mplstyle": "lines.linewidth: 5",
        "v.txt": "x**2",
        "v.wkt": "POINT (1 2)",
        "compiled.py": "import numba\n@numba.njit(cache=True)\ndef twice(n): return 2 * n",
    }.items():
        (folder / name).write_text(text)
    with closing(sqlite3.connect(folder / "v.db")) as database:
        frame.to_sql("t", database)
    Image.new("L", (4, 4)).save(folder / "v.png")
    # In processes of their own, as each of these libraries brings its own copy of others.
    for library, code in WRITERS.items():
        if find_spec(library):
            subprocess.run([sys.executable, "-c", f"import {library}\n{code}"], cwd=folder, check=True)


@pytest.fixture(scope="module")
def built(tmp_path_factory, pool):
    """The course after a first build, which strace watched if it is installed."""
    scratch = tmp_path_factory.mktemp("libraries").resolve()
    course = Course(scratch / "course", pool)
    write_data(scratch / "data")
    for name, code in PAGES.items():
        shutil.copytree(scratch / "data", course.root / "content" / name)
        course.write(f"content/{name}/index.md", hidden(code))
    command = [sys.executable, "-c", BUILD, course.root]
    if shutil.which("strace"):  # with --seccomp-bpf it would miss the calls that Cutline holds up
        command = ["strace", "-ffqy", "-e", "trace=/^open", "-o", scratch / "calls", *command]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ, timeout=900)
    assert done.returncode == 0, done.stderr
    return course


@pytest.mark.slow
def test_a_second_build_runs_no_page(built, capsys):
    assert built.build(verbose=True).ran == 0, capsys.readouterr().out
    assert not list(built.root.rglob("*.nb[ic]"))


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.slow
def test_every_file_that_a_page_opened_was_recorded(built):
    scratch = built.root.parent
    calls = "".join(path.read_text(errors="replace") for path in scratch.glob("calls.*"))
    paths = re.findall(rf"= \d+<{re.escape(str(built.root))}/(content/[^>]+)>", calls)
    opened = {path for path in paths if (built.root / path).is_file() and not path.endswith((".md", ".py"))}
    opened |= {"content/numba/compiled.py"} if "numba" in PAGES else set()  # the build opens such files too, as pages
    recorded = set()
    for kind, name in json.loads((scratch / "inputs.json").read_text()):
        if kind in ("file", "tree", "glob") and name.startswith("content/"):
            matches = [*built.root.glob(name), *(built.root.glob(f"{name}/**/*") if kind == "tree" else ())]
            recorded |= {path.relative_to(built.root).as_posix() for path in matches}
    assert {path.split("/")[1] for path in opened} == PAGES.keys()
    assert opened - recorded == set()


def test_pages_keep_no_wrapper_in_a_librarys_numba_cache(course):
    """It names its kernel as one process did, so pages that compile at once could leave a pair that doesn't fit."""
    pytest.importorskip("numba")
    kernel = "@numba.guvectorize(['f8[:], f8[:]'], '(n)->(n)', cache=True)\ndef twice(a, b): b[:] = 2 * a"
    library = course.write("../site-packages/kernels.py", f"import numba\n{kernel}").parent
    course.write("content/index.md", "```{python}\nimport kernels\nkernels.twice([21.0])\n```")
    assert cutline("build", course.root, env={"PYTHONPATH": str(library)}).returncode == 0 and "42" in course.text()
    assert list(library.rglob("kernels*.nbi")) and not list(library.rglob("guf-*"))


@pytest.mark.slow
def test_a_page_has_one_thread_unless_the_builder_says_otherwise(course, monkeypatch):
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    code = "import sklearn.cluster, threadpoolctl\n"
    code += "print('threads:', max(pool['num_threads'] for pool in threadpoolctl.threadpool_info()))"
    course.write("content/index.md", hidden(code))
    for variables, ran, threads in (({}, 1, 1), ({}, 0, 1), ({"OMP_NUM_THREADS": "2"}, 1, 2)):
        assert f"({ran} run)" in cutline("build", course.root, env=variables).stdout
        assert f"threads: {threads}" in course.text("index")
