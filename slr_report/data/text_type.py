"""Text in Arrow's memory, with NaN for a missing cell: what pandas 3 means by "str", and pandas 2 does not."""

import numpy as np
import pandas as pd

TEXT = pd.StringDtype("pyarrow_numpy") if pd.__version__.startswith("2.2.") else pd.StringDtype("pyarrow", np.nan)
