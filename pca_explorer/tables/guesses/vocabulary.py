"""Words that several guesses look for in a title or a label, as parts of patterns."""

LIMIT_WORD = r"(?:limits?|l?lo[dq]|[mi]dl|rl|\w*grenze)"
REMARK_WORD = r"(?:flags?|qualifiers?|remarks?|comments?|(?:foot)?notes?)"
