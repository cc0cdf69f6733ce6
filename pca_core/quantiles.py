"""Distributions. SciPy is imported on first use, and never the slow scipy.stats."""


def beta_quantile(probability: float, a: float, b: float) -> float:
    from scipy.special import betaincinv

    return float(betaincinv(a, b, probability))


def f_quantile(probability: float, top: float, bottom: float) -> float:
    from scipy.special import fdtri

    return float(fdtri(top, bottom, probability))


def chi2_quantile(probability: float, df: float) -> float:
    from scipy.special import chdtri

    return float(chdtri(df, 1 - probability))


def chi2_tail(value: float, df: float) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(df, value))
