from bs4 import BeautifulSoup
from hypothesis import example, given
from hypothesis import strategies as st

from grader.reports.markup import markdown, mathml, python

PIECES = [
    *r"$ $$ \text{ } \href{javascript:x}{y} \style{color:red}{y} \frac x _".split(),
    *["`", "```", "[a](b)", "![a](b)"],
    *["<script>x</script>", "<img src=x onerror=y>", "&lt;script&gt;", '"', "\n", "</math>"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
@example(r"$\text{<script>x</script>} \href{javascript:x}{y} \style{color:red}{y}$")
@example("$$\\text{<img src=x>}$$\n\n\\begin{align}\\text{<script>}\\end{align}")
def test_a_students_text_never_becomes_a_script_an_image_or_a_link(text):
    for html in (markdown(text), python(text), mathml(text)):
        tags = BeautifulSoup(html, "html.parser").find_all()
        assert not {tag.name for tag in tags} & {"script", "img", "a"}
        assert not {name for tag in tags for name in tag.attrs} & {"href", "src", "style"}


def test_maths_becomes_mathml_but_not_inside_code():
    html = markdown("$\\frac{a}{b} < 1$ `$x$`\n\n$$\\theta$$")
    page = BeautifulSoup(html, "html.parser")
    assert [math.text for math in page("math")] == ["ab<1", "θ"]
    assert page.mfrac and page.code.text == "$x$"


def test_tex_that_does_not_convert_is_shown_as_typed():
    assert mathml(r"\left( <") == r"<code>\left( &lt;</code>"


def test_a_macro_is_never_expanded():
    assert mathml(r"\newcommand{\a}{\a\a}\a").startswith("<code>")
