"""Sphinx settings. The manual builds with no network."""

import sys
from pathlib import Path

import threex8

sys.path.append(str(Path(__file__).parent / "_ext"))

project = "threex8"
release = version = threex8.__version__
copyright = "the threex8 authors, under the MIT licence"

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx_copybutton"]
extensions += ["sphinx.ext.napoleon"]  # for the "Attributes:" of a class
extensions += ["entries", "outside_types", "pictures", "rule_ids", "unions"]  # in _ext
exclude_patterns = ["_build", "examples"]
myst_enable_extensions = ["colon_fence", "deflist"]
myst_heading_anchors = 3

autodoc_member_order = "bysource"
autodoc_default_options = {"members": True}
python_use_unqualified_type_names = True
maximum_signature_line_length = 90

# From a block with prompts, the copy button takes only what follows a prompt.
copybutton_prompt_text = r">>> |\.\.\. |\.\.\.$|\$ "
copybutton_prompt_is_regexp = True
copybutton_line_continuation_character = "\\"

html_theme = "furo"
html_title = f"threex8 {release}"
html_show_sourcelink = False
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_search_scorer = str(Path(__file__).parent / "_ext" / "search.js")
