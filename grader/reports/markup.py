"""Markdown, TeX and Python as HTML that needs no script, and in which text stays text."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import tostring

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

MAX_TEXT, MAX_TEX = 20_000, 4_000
LAYOUT = set(
    "accent columnalign columnspacing display displaystyle fence form largeop linethickness lspace "
    "mathvariant maxsize minsize movablelimits rowspacing rspace scriptlevel stretchy width".split()
)
MACRO = re.compile(r"\\(def|let|Declare|[a-z]+(command|environment))")  # may expand without end
LEXER, FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True, style="friendly")


def shortened(text: str) -> str:
    """Text of a length fit for a page."""
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]}\n[cut here]"


@lru_cache(maxsize=4096)
def mathml(tex: str, block: bool = False) -> str:
    """TeX as MathML, or as it was typed if it does not convert.

    The converter's own serialiser lets markup through `\\text`, and links through `\\href`.
    """
    if len(tex) <= MAX_TEX and not MACRO.search(tex):
        try:
            root = convert_to_element(tex, display="block" if block else "inline")
            for element in root.iter():
                element.text = element.text and html.unescape(element.text)
                element.attrib = {k: v for k, v in element.attrib.items() if k in LAYOUT}
            return tostring(root, encoding="unicode", short_empty_elements=False)
        except Exception:  # it raises a dozen unrelated classes
            pass
    return f"<code>{escape(tex)}</code>"


MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["image", "link", "autolink", "reference"])
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,
        double_inline=True,
        renderer=lambda tex, options: mathml(tex, options["display_mode"]),
    )
    .use(amsmath_plugin, renderer=lambda tex: mathml(tex, block=True))
)


@lru_cache(maxsize=1024)
def markdown(text: str) -> Markup:
    """Markdown with maths, but without HTML, links or images."""
    return Markup(MARKDOWN.render(shortened(text)))


@lru_cache(maxsize=1024)
def inline(text: str) -> Markup:
    """One line of such Markdown."""
    return Markup(MARKDOWN.renderInline(shortened(text)))


@lru_cache(maxsize=1024)
def python(code: str) -> Markup:
    """Highlighted code."""
    return Markup(highlight(shortened(code), LEXER, FORMATTER))


def points(value: float) -> str:
    """
    >>> points(7.0), points(100 / 3)
    ('7', '33.33')
    """
    return f"{round(value, 2) + 0:g}"


TEMPLATES = Environment(
    loader=PackageLoader("grader.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(markdown=markdown, inline=inline, python=python, points=points)
TEMPLATES.globals["code_style"] = Markup("\n".join(FORMATTER.get_token_style_defs(".code")))
