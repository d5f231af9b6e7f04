"""`puyochain info`."""

import platform
from argparse import Namespace

from puyochain import __version__
from puyochain._engine.kernels.dispatch import cpu_features, kernel, kernels


def run(arguments: Namespace) -> int:
    print(f"puyochain  {__version__}")
    print(f"kernel     {kernel()}")
    print(f"kernels    {' '.join(kernels())}")
    print(f"cpu        {' '.join([platform.machine(), *sorted(cpu_features())])}")
    print(f"python     {platform.python_version()} on {platform.system()}")
    return 0
