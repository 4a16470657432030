"""A fixture for tests of pages. Import it by name."""

import os
import shutil

import pytest

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
def page():
    """A tab of headless Chromium. An error in a script or a blocked resource fails the test."""
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom its sandbox cannot start
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, chromium_sandbox=not is_root, args=_OFFLINE
        )
        tab, faults = browser.new_page(has_touch=True), []
        tab.on("pageerror", faults.append)
        tab.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        yield tab
        browser.close()
    assert faults == []
