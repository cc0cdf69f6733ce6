"""Distributions. SciPy is imported on first use, and never the slow scipy.stats."""


def beta_quantile(probability: float, a: float, b: float) -> float:
    from scipy.special import betaincinv

    return float(betaincinv(a, b, probability))


def f_quantile(probability: float, top: float, bottom: float) -> float:
    from scipy.special import fdtri

    return float(fdtri(top, bottom, probability))


def normal_quantile(probability: float) -> float:
    from scipy.special import ndtri

    return float(ndtri(probability))


def t_quantile(probability: float, df: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(df, probability))


def beta_tail(value: float, a: float, b: float) -> float:
    from scipy.special import betaincc

    return float(betaincc(a, b, value))


def binomial_below(count: int, trials: int, probability: float) -> float:
    """The chance of at most `count` successes."""
    from scipy.special import bdtr

    return float(bdtr(count, trials, probability))


def chi2_tail(value: float, df: float) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(df, value))
