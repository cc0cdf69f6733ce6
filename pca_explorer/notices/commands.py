"""What can go wrong between the command line and the analysis."""

from pca_explorer.notices import InputError


def cannot_open(path: str, cause: str | None) -> InputError:
    return InputError("cannot-open", f"Cannot open {path}: {cause}. Check the path.")


def out_of_range(option: str, allowed: str) -> InputError:
    return InputError("out-of-range", f"{option} must be {allowed}.")


def cannot_listen(host: str, port: int | None, cause: str) -> InputError:
    place = f"{host}, port {port}" if port else host
    return InputError(
        "cannot-listen", f"Cannot listen on {place}: {cause}. Choose another --host or --port."
    )
