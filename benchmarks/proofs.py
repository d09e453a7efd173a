"""Times the proof checker: marking and rendering a proof, starting up, and the worst inputs.

python benchmarks/proofs.py [CASES.json]     (a list of objects, each with a proof in "text")

Times are CPU time. No arithmetic is shared between proofs, so each is marked from cold.
"""

import json
import statistics
import subprocess
import sys
import time
import tomllib
from pathlib import Path

from coursekit.check.proof_questions import INDUCTION

ROOT = Path(__file__).parents[1]
START_UP = """
import time, sympy, jinja2, IPython.display
start = time.process_time()
from coursekit.proofs import check_proof
check_proof("avg(1) = theta(1)")._repr_html_()
print(time.process_time() - start)
"""


def repeated(line: str) -> str:
    """As many versions of a line as the limits let in. `N` stands for its number."""
    count = min(290, 19_000 // (len(line) + 1 + line.count("N")))
    return "\n".join(line.replace("N", str(2 + i % 97)) for i in range(count))


WORST = {
    "9^9^9": "avg(t) = 9^9^9*theta(t)",
    "deep nesting": "avg(t) = " + "(" * 100_000 + "t" + ")" * 100_000,
    "a megabyte": "avg(t) = theta(t)\n" * 60_000,
    "nested sums": "avg(t) = " + "sum(" * 8 + "theta(k)" + ", k=1..30)" * 8,
    "many false lines": repeated("avg(t) = N*theta(t+9) + S(t+7)/(t+N) [above]"),
    "many false links": repeated("= N*avg(t+30) + S(t+29) [def, rec]"),
    "many true lines": repeated("N*theta(t+1) = N*theta(t) + N*eta*g(t+1)"),
    "large coefficients": repeated("= (t+N*eta+1)^6/(t^2+N*t+7)^5*g(t) + (t-eta)^5/(t+N)^6*g(t)"),
    "hard divisors": repeated("= g(t)/((t^2+N)^6 + 999999999999*t^7 - N*t^5 + 1)"),
    "long lines": repeated("= " + "+".join(["g(t)"] * 39) + " = " + "+".join(["S(t)"] * 39)),
    "long reasons": repeated("= g(t) " + "[N] (a) " * 70),
    "long words": repeated("by " + "the S " * 45 + "= " + "t" * 280),
}


def milliseconds(text: str) -> float:
    """The time to mark a proof and render its feedback."""
    start = time.process_time()
    INDUCTION.mark(text).render()
    return 1000 * (time.process_time() - start)


def report(title: str, texts: list[str]) -> None:
    """Print the median and the slowest of these proofs."""
    times = [milliseconds(text) for text in texts]
    median = statistics.median(times)
    print(f"{len(texts)} {title}: median {median:.1f} ms, slowest {max(times):.0f} ms")


def main() -> None:
    """Run the benchmark."""
    typed = tomllib.loads((ROOT / "tests/coursekit/proofs/as_typed.toml").read_text("utf-8"))
    right = list(typed["induction"].values())
    milliseconds(right[0])  # builds the parser and the template
    report("right proofs", right)
    report(
        "proofs with a wrong sign",
        ["+ S".join(text.rsplit("- S", 1)) for text in right if "- S" in text],
    )
    for path in sys.argv[1:]:
        cases = json.loads(Path(path).read_text("utf-8"))
        report(f"proofs of {Path(path).name}", [case["text"] for case in cases])
    seconds = float(subprocess.check_output([sys.executable, "-c", START_UP]))
    print(f"import, grammar and template, once a process: {1000 * seconds:.0f} ms")
    for name, text in WORST.items():
        print(f"{name}: {milliseconds(text):.0f} ms")


if __name__ == "__main__":
    main()
