import pytest


@pytest.fixture(autouse=True)
def saves(tmp_path, tmp_path_factory, monkeypatch):
    """The folder of saves, so that no test touches the user's own."""
    monkeypatch.setenv("THREEX8_SAVES", str(tmp_path / "saves"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    for name in ("LC_ALL", "LC_MESSAGES", "LANGUAGE", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    return tmp_path / "saves"
