"""The referee, storage, the web server and the command line."""

import os

# Our matrices are small, and NumPy's idle threads spin on the cores that OpenCV needs. Read when it loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
