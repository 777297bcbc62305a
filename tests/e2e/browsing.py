"""Headless Chromium, driven as a person would drive it."""

import os
import shutil
from contextlib import contextmanager

import pytest

from serving import PATIENCE, eventually

webdriver = pytest.importorskip("selenium.webdriver")

# Chromium without its own windows, which cost more than the pages do. Debian's script on PATH
# would leave it running when the driver quits.
HEADLESS_SHELL = "/usr/lib/chromium/chromium-headless-shell"

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage", "--window-size=1400,900"]


class Browser:
    def __init__(self, driver, server):
        self.driver = driver
        self.server = server

    def open(self, path):
        self.driver.get(self.server.url + path)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return eventually(lambda: self.all(selector))[0]

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector)

    def wait_for(self, selector, words):
        eventually(lambda: any(words in text for text in self.texts(selector)))

    def press(self, *keys):
        """Types into whatever has the focus."""
        self.driver.switch_to.active_element.send_keys(*keys)

    def fill(self, **fields):
        for name, value in fields.items():
            field = self.one(f"main [name={name}]")
            field.clear()
            field.send_keys(value)

    def sign_in(self, user):
        self.open("/")
        name, value = self.server.browser(user).cookie.split("=", 1)
        self.driver.add_cookie({"name": name, "value": value})

    def editor(self, script, *arguments):
        self.one(".CodeMirror")
        return self.driver.execute_script(
            f"const editor = document.querySelector('.CodeMirror').CodeMirror; {script}",
            *arguments)

    @property
    def source(self):
        return self.editor("return editor.getValue()")

    def paste(self, source):
        self.editor("editor.setValue(arguments[0]); editor.focus()", source)

    def errors(self):
        """What the console has complained of since this was last asked."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] in ("SEVERE", "WARNING")]


@contextmanager
def browse(server, scripts=True):
    """A browser, whose console must be clean at the end."""
    chromium = shutil.which(HEADLESS_SHELL) or shutil.which("chromium")
    chromedriver = shutil.which("chromedriver")
    if not chromium or not chromedriver:
        pytest.skip("chromium and chromedriver are not on PATH")

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})

    driver = webdriver.Chrome(options=options,
                              service=webdriver.chrome.service.Service(chromedriver))
    try:
        driver.set_page_load_timeout(PATIENCE)
        driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        browser = Browser(driver, server)
        yield browser
        errors = browser.errors()
        assert not errors, errors
    finally:
        driver.quit()
