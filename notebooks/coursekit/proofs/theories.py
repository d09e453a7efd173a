"""The claims that the course proves."""

from dataclasses import replace

from coursekit.proofs.theory import Parameter, Rule, Sequence, Theory

ETA = Parameter("eta", "η", aliases=("lr",), allowed=1, lookalike="n")
G = Sequence("g")
THETA = Sequence("theta", "θ", aliases=("th",), initial={0: 0})
S = Sequence("S", initial={0: 0})
AVG = Sequence(
    "avg",
    "θ̄",
    aliases=("thetabar", "average", "mean", "ave", "theta_avg", "thetaavg", "avg_theta", "tbar"),
)

# Questions 1.2 and 1.3 unroll these rules, so citing an answer cites the rules behind it.
# The hint's lines (5) and (7) are the definition, too.
UPDATE = Rule(
    "update", "theta(t) = theta(t-1) + eta*g(t)", aliases=("1", "upd", "perceptron", "1.2")
)
DEFINITION = Rule(
    "def", "avg(t) = sum(theta(k), k=1..t)/t", aliases=("2", "5", "7", "1.2"), abbreviation=True
)
RECURRENCE = Rule("rec", "S(t) = S(t-1) + (t-1)*eta*g(t)", aliases=("3", "running", "1.3"))

AVERAGING = Theory(
    sequences=(G, THETA, S, AVG),
    rules=(UPDATE, DEFINITION, RECURRENCE),
    claim="avg(t) = theta(t) - S(t)/t",
    parameters=(ETA,),
    vectors=True,
    claim_aliases=("4",),
)

# Agrees with AVERAGING up to t = 3. Its claim is false from t = 4 on.
NEAR_MISS = replace(
    AVERAGING,
    rules=(
        UPDATE,
        DEFINITION,
        replace(RECURRENCE, equation="S(t) = S(t-1) + (t-1)*(1 + (t-2)*(t-3))*eta*g(t)"),
    ),
)

SUM_OF_UPDATES = Theory(
    sequences=(G, THETA),
    rules=(UPDATE,),
    claim="theta(t) = eta*sum(g(k), k=1..t)",
    parameters=(ETA,),
    vectors=True,
)

ODD_NUMBERS = Theory(
    sequences=(Sequence("Q", initial={0: 0}),),
    rules=(Rule("rec", "Q(t) = Q(t-1) + 2*t - 1", aliases=("def",)),),
    claim="Q(t) = t^2",
)
