import os
import runpy
import socket
import threading
from pathlib import Path

import pytest
from pages import launched
from support import ROOT, eventually

pytest.importorskip("fastapi")
uvicorn = pytest.importorskip("uvicorn")
browser = pytest.fixture(scope="module")(launched)
CHECKOUT = os.environ.get("TAGFEED_TOKUI")


@pytest.fixture(scope="module")
def url():
    with pytest.MonkeyPatch.context() as patch:
        if CHECKOUT:
            patch.setenv("TOKUI_DIST", str(Path(CHECKOUT, "demo", "lib")))
        example = runpy.run_path(ROOT / "examples" / "tokui_server.py")
    app, example["model"].__defaults__ = example["app"], (0,)
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        eventually(lambda: server.started)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.mark.parametrize("path", ["/", "/live", "/client"])
def test_each_page_shows_the_latest_state_and_its_form_comes_back(url, browser, path):
    if path == "/client" and not CHECKOUT:
        pytest.skip("TAGFEED_TOKUI does not name a checkout of TokUI")
    page = browser.new_page(java_script_enabled=path != "/")
    page.goto(url + path)
    page.get_by_text("Order every week").wait_for()
    shown = page.inner_text("body")
    assert shown.count("62 kg of flour") == 1
    assert "Working" not in shown
    page.locator("input[type=number]:visible, input#kilos:visible").fill("40")
    page.get_by_role("button", name="Order", exact=True).click()
    assert (
        "'kilos': '40'"
        in page.get_by_text("The handler order got").filter(has_text="}").inner_text()
    )
    page.close()
