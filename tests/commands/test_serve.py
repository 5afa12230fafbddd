import http.client
import shutil
from urllib.parse import urlsplit

import psutil
from support import RANKING, cell, hidden, previewed, wait_for


def get(address, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def test_it_serves_only_the_site_and_only_on_loopback(course):
    course.write("content/lesson.md", "Text")
    with previewed(course.root) as (address, server):
        assert [get(address, path)[0] for path in ("/", "/lesson/", "/lesson")] == [200, 200, 302]
        for path in (
            "/../content/data/rows.csv",
            "/%2e%2e/content/data/rows.csv",
            "/data/rows.csv",
            "/.cutline-files.json",
            "/assets/",
        ):
            status, body = get(address, path)
            assert status == 404 and "Page not found" in body
        assert get(address, "/", Host="elsewhere.example")[0] == 403
        listening = [c for c in psutil.Process(server.pid).net_connections() if c.status == psutil.CONN_LISTEN]
        assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]


def test_every_kind_of_source_is_watched(course):
    course.write("../outside/v.txt", "first")
    course.write(
        "content/index.md", RANKING + "n={{ len(rows) }} {{ own() }}\n" + hidden("open('../../outside/v.txt').read()")
    )
    with previewed(course.root) as (address, _):
        assert "No site yet" in get(address, "/")[1]
        for name, content, expected in [
            ("figures/own.py", "def own(): return 'drawn'", "n=6 drawn"),
            ("content/data/rows.csv", "label,score\n1,2\n0,1\n", "n=2"),
            ("../outside/v.txt", "second", "second"),
            ("templates/parts/output.html", "<pre>[{{ text }}]</pre>", "<pre>["),
            ("content/deep/er/page.md", "# Buried", "Buried"),
            ("cutline.toml", "title = 'Renamed'", "Renamed"),
        ]:
            course.write(name, content)
            wait_for(lambda expected=expected: expected in get(address, "/")[1])
        shutil.rmtree(course.root / "content/deep")
        wait_for(lambda: "Buried" not in get(address, "/")[1])


def test_a_page_that_writes_a_file_does_not_rebuild_for_ever(course):
    course.write("content/index.md", cell("import time\nopen('log.txt', 'a').write(f'{time.time()}\\n');"))
    with previewed(course.root) as (address, _):
        for number in range(2):
            course.write("content/other.md", f"# Edit {number}")
            wait_for(lambda number=number: f"Edit {number}" in get(address, "/")[1])
    assert len((course.root / "content/log.txt").read_text().splitlines()) <= 5
