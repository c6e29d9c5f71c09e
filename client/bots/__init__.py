"""The built-in players. A hand-in cannot import them in the parts of an assignment."""

import os

from diamondmine.protocol import NO_BUILT_INS, NO_BUILT_INS_VARIABLE

if os.environ.get(NO_BUILT_INS_VARIABLE):
    raise ImportError(NO_BUILT_INS)
